#ifndef LINKLOOP_SIM_INPUT_LOG_BUILDER_H_
#define LINKLOOP_SIM_INPUT_LOG_BUILDER_H_

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "proto/scenario.pb.h"
#include "sim/input/event_log.h"
#include "sim/input/stream_progress.h"
#include "sim/input/terms.h"
#include "sim/input/user_numbers.h"

namespace linkloop {

// An event as a file has it.
struct RawEvent {
  absl::string_view source;
  absl::string_view target;
  absl::string_view type;
  Time time = 0;
  absl::string_view text{};
  uint64_t place = 0;  // From LogBuilder::PlaceOf().
};

// How a log is passed on while it is still being read.
struct Following {
  Duration warmup = 0;
  Duration step = 0;
  Duration tolerance = 0;  // A step is closed once the stream is this long past its end.

  // Called when the log holds those of its events before `until` that were not yet passed on.
  std::function<absl::Status(Time until)> take;
};

// Takes events in any order from the reader of any format, and drops and counts those that do not
// belong in the log.
class LogBuilder {
 public:
  // Keeps events from `from` up to, but not at, `until`, and their text if given `posts`. The
  // builder fills `log`.
  static absl::StatusOr<LogBuilder> For(const proto::Input& input, Time from, Time until,
                                        std::optional<Posts> posts, EventLog& log);

  // Comes before the first event.
  void Follow(Following following);

  bool follows() const { return following_.has_value(); }
  bool keeps_text() const { return posts_.has_value(); }
  proto::InputSummary& summary() const { return log_->summary; }

  // The events that come next are from this file.
  void OpenFile(const std::string& name);
  uint64_t PlaceOf(uint64_t line) const { return files_.size() << kLineBits | line; }

  // Adds to the summary how a file was understood.
  void Describe(const std::string& layout);

  // Says where the users' handles are to be had, by their id.
  void SetHandles(std::function<absl::string_view(absl::string_view)> handle_of);

  absl::Status Add(const RawEvent& event);

  // Takes the outcome of reading a row. A bad one is counted if that was asked for, and a last line
  // that is cut short always is. Any other error is returned, with its place.
  absl::Status Judge(uint64_t place, const absl::Status& status) {
    return status.ok() ? status : Reject(place, status);
  }

  // Leaves at least one event in the log, unless they were passed on. `name` opens any error.
  absl::Status Finish(const std::string& name);

 private:
  static constexpr int kLineBits = 40;

  struct Type {
    uint32_t number;
    bool wanted;
  };

  struct Spelling {
    std::string text;
    std::optional<Type> type;
  };

  LogBuilder(Time from, Time until, std::optional<Posts> posts, EventLog& log)
      : from_(from), until_(until), posts_(std::move(posts)), log_(&log) {}

  std::string Where(uint64_t place) const;
  absl::Status Reject(uint64_t place, const absl::Status& status);
  absl::StatusOr<Type> TypeOf(absl::string_view type);
  Spelling& RecentLike(absl::string_view type);
  absl::Status Take(const RawEvent& event, Type type);
  absl::Status ReleaseDue();
  absl::Status Release(Time until);
  void NoteLongestSilence();
  void ForgetReleasedPosts();
  absl::Status CheckTypes() const;
  absl::Status CheckLosses(bool ended) const;
  absl::Status CheckForStrayTimes() const;
  void NoteOutliers();

  Time from_;
  Time until_;
  std::optional<Posts> posts_;
  EventLog* log_;
  bool skips_bad_rows_ = false;
  std::vector<std::string> wanted_types_;  // Empty for all.
  std::vector<std::string> files_;
  std::vector<std::string> layouts_;

  UserNumbers users_;
  std::vector<Event> pending_;                    // With their users numbered as read.
  absl::flat_hash_map<std::string, Type> types_;  // By their spelling in the file.
  std::array<Spelling, 32> recent_types_;  // By their first and last bytes, to spare most lookups.
  std::pair<Time, uint64_t> earliest_ = {kLatest, 0};  // With its place.
  std::pair<Time, uint64_t> latest_ = {kEarliest, 0};

  std::optional<Following> following_;
  Time released_ = kEarliest;  // All events before it have been.
  Time last_released_ = 0;     // The time of the last of them.
  size_t most_pending_ = 0;
  StreamProgress progress_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_LOG_BUILDER_H_
