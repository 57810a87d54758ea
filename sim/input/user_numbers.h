// From the ids in a file to the numbers of users, and with them the one order of events.

#ifndef LINKLOOP_SIM_INPUT_USER_NUMBERS_H_
#define LINKLOOP_SIM_INPUT_USER_NUMBERS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/input/event_log.h"

namespace linkloop {

// Whether ids that differ only as Ann, ann and @ann do are one user.
enum class IdKind { kUnsaid, kHandles, kExact };

absl::StatusOr<IdKind> IdKindNamed(absl::string_view name);

// In lower case, and without an @ in front.
std::string Folded(absl::string_view handle);

// Users are numbered as they are read, and again in order of time once their events are sorted.
class UserNumbers {
 public:
  explicit UserNumbers(IdKind kind = IdKind::kUnsaid) : kind_(kind) {}

  void SetHandles(std::function<absl::string_view(absl::string_view)> handle_of) {
    handle_of_ = std::move(handle_of);
  }

  bool Same(absl::string_view a, absl::string_view b) const {
    return kind_ == IdKind::kHandles ? Folded(a) == Folded(b) : a == b;
  }

  // Gives the last of the events these users, now or at the next Sort().
  void Add(absl::string_view source, absl::string_view target, std::vector<Event>& events);

  // By time, and then by the text of source, target and type. Fails if the kind of ids was left
  // unsaid and would matter. Once the log has `ended`, no more may be added.
  absl::Status Sort(std::vector<Event>& events, const std::vector<std::string>& types, bool ended);

  // Gives the users of the log's events their lasting numbers, and adds the new ones to it.
  void Renumber(EventLog& log);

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

  void NumberWaiting(std::vector<Event>& events);
  absl::Status CheckSpellings();

  IdKind kind_;
  std::function<absl::string_view(absl::string_view)> handle_of_;
  absl::flat_hash_set<Known, ByLowBits> known_;
  UserIds waiting_;  // Source and target of the last events, looked up together to hide latency.

  // By their number as read.
  UserIds ids_;
  std::vector<uint64_t> prefixes_;  // The first bytes of the id, as a number that sorts as they do.
  std::vector<UserId> lasting_;
  absl::flat_hash_map<uint64_t, UserId>
      spellings_;  // Of the ids with letters, by hash when folded.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_USER_NUMBERS_H_
