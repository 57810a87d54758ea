// Scratch files, logs and tables for tests.

#ifndef LINKLOOP_TESTS_SUPPORT_FILES_H_
#define LINKLOOP_TESTS_SUPPORT_FILES_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace linkloop {

// A folder that goes with its object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(root_); }

  std::string operator/(const std::string& name) const { return root_ / name; }

  // Returns the path.
  std::string Write(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path root_;
};

std::string Contents(const std::string& path);

// The rows of a CSV file without quotes, by column name.
using Row = std::map<std::string, std::string>;
std::vector<Row> ReadCsv(const std::string& path);

struct TestEvent {
  std::string source;
  std::string target;
  int64_t second = 0;
};

// Over about 1,000 seconds from 0, with repeats, shared instants and a silent stretch.
std::vector<TestEvent> RandomEvents(uint32_t seed, uint32_t users, uint32_t count);
std::string AsCsv(const std::vector<TestEvent>& events);

// Runs a scenario, given as text, on the events, into the folder `name`. Returns trace.csv's rows,
// and throws if the run fails. It has the groups of groups.csv, if that is there.
std::vector<Row> Simulate(const Scratch& scratch, const std::string& name,
                          const std::vector<TestEvent>& events, const std::string& scenario,
                          int threads = 2);

// One step of replicate 0 of the run in the folder `name`, which must have kept its lists.
struct Tables {
  std::vector<Row> graph;
  std::vector<Row> communities;
  std::vector<Row> lists;
};
Tables Exported(const Scratch& scratch, const std::string& arm, uint32_t step,
                const std::string& name = "run");

std::vector<Row> Where(std::vector<Row> rows, const std::string& column, const std::string& value);

// How often each value of a column occurs.
using Tallies = std::map<std::string, int>;
Tallies CountBy(const std::vector<Row>& rows, const std::string& column);

// Throws unless the status is OK.
void Require(const absl::Status& status);

// A file in the folder `shared` beside the project, or empty if it is not there.
std::string SharedFile(const std::string& name);

}  // namespace linkloop

#endif  // LINKLOOP_TESTS_SUPPORT_FILES_H_
