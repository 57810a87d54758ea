#ifndef LINKLOOP_SIM_INPUT_LOG_BUILDER_H_
#define LINKLOOP_SIM_INPUT_LOG_BUILDER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/input/event_log.h"
#include "sim/input/terms.h"

namespace linkloop {

// An event as a file has it.
struct RawEvent {
  absl::string_view source;
  absl::string_view target;
  absl::string_view type;
  Time time = 0;
  absl::string_view text{};
  uint64_t line = 0;
};

// Takes events in any order from the reader of any format, and drops and counts those that do not
// belong in the log.
class LogBuilder {
 public:
  // Keeps events from `from` up to, but not at, `until`, and their text if given `posts`.
  LogBuilder(Time from, Time until, std::optional<Posts> posts)
      : from_(from), until_(until), posts_(std::move(posts)) {}

  bool keeps_text() const { return posts_.has_value(); }

  absl::Status Add(const RawEvent& event);

  absl::StatusOr<EventLog> Finish() &&;

 private:
  // An id is known by 96 bits of hash, which saves fetching its text for each event. Among a
  // billion ids, two share those with probability 1e-11.
  struct Known {
    uint64_t low;
    uint32_t high;
    UserId user;

    bool operator==(const Known& other) const { return low == other.low && high == other.high; }
  };
  struct ByLowBits {
    size_t operator()(const Known& known) const { return known.low; }
  };

  absl::StatusOr<uint32_t> TypeNumber(absl::string_view type);
  void NumberWaitingUsers();
  void SortEvents();
  absl::Status CheckForStrayTimes() const;
  void RenumberUsers();

  Time from_;
  Time until_;
  std::optional<Posts> posts_;
  EventLog log_;
  absl::flat_hash_set<Known, ByLowBits> known_;
  absl::flat_hash_map<std::string, uint32_t> types_;  // By their spelling in the file.
  UserIds waiting_;  // Source and target of the last events, looked up together to hide latency.
  std::pair<Time, uint64_t> earliest_ = {kLatest, 0};  // With its line.
  std::pair<Time, uint64_t> latest_ = {kEarliest, 0};
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_LOG_BUILDER_H_
