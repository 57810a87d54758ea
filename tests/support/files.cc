#include "tests/support/files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "sim/output/export.h"
#include "sim/run/study.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "linkloop-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no scratch folder");
  root_ = name;
}

std::string Scratch::Write(const std::string& name, const std::string& bytes) const {
  std::ofstream(*this / name, std::ios::binary) << bytes;
  return *this / name;
}

std::string Contents(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::vector<Row> ReadCsv(const std::string& path) {
  const std::vector<std::string> lines = absl::StrSplit(Contents(path), '\n', absl::SkipEmpty());
  const std::vector<std::string> names = absl::StrSplit(lines.at(0), ',');
  std::vector<Row> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string> cells = absl::StrSplit(lines[i + 1], ',');
    for (size_t j = 0; j < names.size(); ++j) rows[i][names[j]] = cells.at(j);
  }
  return rows;
}

std::vector<TestEvent> RandomEvents(uint32_t seed, uint32_t users, uint32_t count) {
  std::mt19937 random(seed);
  std::vector<TestEvent> events = {{"u0", "u1", 0}};
  while (events.size() < count) {
    const auto second = static_cast<int64_t>(random() % 1000);
    if (second >= 600 && second < 700) continue;
    const auto known = static_cast<uint32_t>(2 + users * (second + 200) / 1200);
    const uint32_t source = random() % known;
    const uint32_t target = random() % (1 + random() % known);
    if (source != target)
      events.push_back({absl::StrCat("u", source), absl::StrCat("u", target), second});
  }
  std::ranges::stable_sort(events, {}, &TestEvent::second);
  return events;
}

std::string AsCsv(const std::vector<TestEvent>& events) {
  std::string text = "source,target,time\n";
  for (const auto& [source, target, second] : events) {
    absl::StrAppend(&text, source, ",", target, ",", second, "\n");
  }
  return text;
}

void Require(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(std::string(status.message()));
}

std::vector<Row> Simulate(const Scratch& scratch, const std::string& name,
                          const std::vector<TestEvent>& events, const std::string& scenario,
                          int threads) {
  scratch.Write(name + ".csv", AsCsv(events));
  const char* const groups =
      std::filesystem::exists(scratch / "groups.csv") ? "groups: 'groups.csv'" : "";
  const auto parsed = ReadScenario(scratch.Write(
      name + ".txtpb", absl::StrCat("input { events: '", name, ".csv' ", groups, "} ", scenario)));
  Require(parsed.status());
  Require(RunStudy(*parsed, {.out = scratch / name, .threads = threads}).status());
  return ReadCsv(scratch / (name + "/trace.csv"));
}

Tables Exported(const Scratch& scratch, const std::string& arm, uint32_t step,
                const std::string& name) {
  Require(
      Export({scratch / name, arm, 0, step, scratch / "g", scratch / "c", scratch / "l"}).status());
  return {ReadCsv(scratch / "g"), ReadCsv(scratch / "c"), ReadCsv(scratch / "l")};
}

std::vector<Row> Where(std::vector<Row> rows, const std::string& column, const std::string& value) {
  std::erase_if(rows, [&](const Row& row) { return row.at(column) != value; });
  return rows;
}

Tallies CountBy(const std::vector<Row>& rows, const std::string& column) {
  Tallies counts;
  for (const Row& row : rows) ++counts[row.at(column)];
  return counts;
}

std::string SharedFile(const std::string& name) {
  const std::string path = LINKLOOP_SOURCE_DIR "/../shared/" + name;
  return std::filesystem::exists(path) ? path : "";
}

}  // namespace linkloop
