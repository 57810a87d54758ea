// A log of events in its one canonical form, whatever file it came from and in whatever order.

#ifndef LINKLOOP_SIM_INPUT_EVENT_LOG_H_
#define LINKLOOP_SIM_INPUT_EVENT_LOG_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/features.h"
#include "core/graph/adjacency.h"
#include "core/graph/batch.h"
#include "core/metrics/group_mixing.h"
#include "core/text/profiles.h"
#include "core/user_ids.h"
#include "proto/trace.pb.h"
#include "sim/time.h"

namespace linkloop {

struct Event {
  Time time;
  Link link;
  uint32_t type;      // An index into the log's types.
  uint32_t post = 0;  // An index into its posts.
};

struct Texts {
  Texts() { posts.EndList(); }

  Adjacency posts;  // The terms of each text. The first has none.
  std::vector<uint64_t> term_hashes;
};

// A few events at one end of a log, which a long silence parts from the rest.
struct Outliers {
  bool early = false;
  size_t events = 0;
  Time furthest = 0;    // The time of the log's first or last event.
  std::string place{};  // Its file and line.
  Time rest_bound = 0;  // The time of the first or last of the other events.
};

// What a job does with the text of events. Splitting it takes time, so it is read only if used.
enum class TextUse { kNone, kIfThere, kNeeded };

inline constexpr const char* kNoText =
    "content needs text, and the links have none; name its column, as in --columns text=5 (text=5- "
    "reads to the end of the line)";

// Events are sorted by time, then by the text of source, target and type, and none joins a user to
// themselves. Users are numbered in order of appearance, so those who exist are always a prefix.
struct EventLog {
  void AddUser(absl::string_view id, absl::string_view handle = "");

  // The text of some of its events. A post counts once, however many users it names.
  std::vector<Word> WordsOf(std::span<const Event> some) const;

  std::vector<Event> events;
  UserIds ids;
  std::vector<uint64_t> hashes;  // Of the ids.
  Handles handles;
  bool folds_ids = false;          // Whether a table may name a user as Ann, ann or @ann.
  std::vector<std::string> types;  // The empty one stands for none.
  Texts texts;
  Features features;
  Groups groups;                     // Their names are in the summary.
  std::optional<Outliers> outliers;  // Of a file, at the first of its ends that has any.
  proto::InputSummary summary;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_EVENT_LOG_H_
