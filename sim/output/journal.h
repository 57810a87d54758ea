// Writing and reading the journals that journal.proto describes.

#ifndef LINKLOOP_SIM_OUTPUT_JOURNAL_H_
#define LINKLOOP_SIM_OUTPUT_JOURNAL_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "proto/journal.pb.h"
#include "sim/engine/acceptance.h"
#include "sim/engine/arm_links.h"
#include "sim/input/event_log.h"
#include "sim/output/message_file.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace_reader.h"

namespace linkloop {

// What marks a journal as that of this run and unit. The log's journal has no unit.
uint64_t JournalOwner(uint64_t run_id, std::optional<Unit> unit);

// Takes the steps in order.
class JournalWriter {
 public:
  JournalWriter(OutputFile& file, uint64_t owner, uint32_t first_step)
      : file_(file), owner_(owner), step_(first_step) {}

  // For the log's journal.
  void AddStep(const EventLog& log, const Step& step);

  // For an arm's.
  void AddChanges(const LinkChanges& changes);
  void AddMoves(Users moved, std::span<const Label> labels);
  void AddLists(std::span<const Suggestion> suggestions);

  void CloseStep(uint64_t events_hash);

 private:
  using Part = proto::Entry::Links* (proto::Entry::*)();

  template <typename Fill>
  void AddEntries(size_t items, Fill fill);
  void AddMade(std::span<const TimedLink> made, proto::Origin origin);
  void AddLinks(std::span<const Link> links, Part part);

  OutputFile& file_;
  uint64_t owner_;
  uint32_t step_;
};

// The users of a stored run.
struct Population {
  explicit Population(const proto::Header& of_run) : header(of_run) {
    groups.count = header.input().group_size();
  }

  // Empty if they have none.
  absl::string_view GroupName(UserId user) const {
    if (groups.count == 0 || !groups.known(user)) return "";
    return header.input().group(static_cast<int>(groups.of[user])).name();
  }

  const proto::Header& header;
  UserIds ids;
  Handles handles;
  Groups groups;
};

// Takes an entry whose parts are whole and name only users who exist. Content that it lacks reads
// as empty. Returns false if it makes no sense all the same.
using TakeEntry = absl::FunctionRef<bool(const proto::Entry&)>;

// Each hands over the entries up to the end of `step`. The log's journal adds to the population.
absl::Status ReadOrganicJournal(const RunFolder& folder, uint32_t step, Population& population,
                                TakeEntry take);
absl::Status ReadArmJournal(const RunFolder& folder, Unit unit, uint32_t step,
                            const Population& population, TakeEntry take);

// Where each step ends in a unit's journal or the log's, as far as that is whole and is this run's.
std::vector<uint64_t> EndsOfSteps(const RunFolder& folder, const proto::Header& header,
                                  std::optional<Unit> unit);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_JOURNAL_H_
