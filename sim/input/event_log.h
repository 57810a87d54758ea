// A log of events in its one canonical form, whatever file it came from and in whatever order.

#ifndef LINKLOOP_SIM_INPUT_EVENT_LOG_H_
#define LINKLOOP_SIM_INPUT_EVENT_LOG_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/features.h"
#include "core/graph/adjacency.h"
#include "core/graph/batch.h"
#include "core/metrics/group_mixing.h"
#include "core/text/profiles.h"
#include "proto/trace.pb.h"
#include "sim/time.h"

namespace linkloop {

// The ids of users, by number.
class UserIds {
 public:
  uint32_t size() const { return static_cast<uint32_t>(ends_.size() - 1); }

  absl::string_view operator[](UserId user) const {
    return {text_.data() + ends_[user], ends_[user + 1] - ends_[user]};
  }

  void Append(absl::string_view id) {
    text_.append(id.data(), id.size());
    ends_.push_back(text_.size());
  }

  void Clear() {
    text_.clear();
    ends_.resize(1);
  }

 private:
  std::string text_;
  std::vector<size_t> ends_ = {0};
};

struct Event {
  Time time;
  Link link;
  uint32_t type;      // An index into the log's types.
  uint32_t post = 0;  // An index into its posts.
};

// What a job does with the text of events. Splitting it takes time, so it is read only if used.
enum class TextUse { kNone, kIfThere, kNeeded };

inline constexpr const char* kNoText =
    "content needs text, and the links have none; name its column, as in --columns text=5 (text=5- "
    "reads to the end of the line)";

// Events are sorted by time, then by the text of source, target and type, and none joins a user to
// themselves. Users are numbered in order of appearance, so those who exist are always a prefix.
struct EventLog {
  // The text of some of its events. A post counts once, however many users it names.
  std::vector<Word> WordsOf(std::span<const Event> some) const;

  std::vector<Event> events;
  UserIds ids;
  std::vector<uint64_t> hashes;    // Of the ids.
  std::vector<std::string> types;  // The empty one stands for none.
  Adjacency posts;                 // The terms of each text. The first has none.
  Features features;
  Groups groups;  // Their names are in the summary.
  proto::InputSummary summary;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_EVENT_LOG_H_
