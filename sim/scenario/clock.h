// The steps of a run, and how they are fitted to a log.

#ifndef LINKLOOP_SIM_SCENARIO_CLOCK_H_
#define LINKLOOP_SIM_SCENARIO_CLOCK_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "proto/scenario.pb.h"
#include "sim/time.h"

namespace linkloop {

inline constexpr int64_t kMostSteps = 1'000'000;

// Step 0 is the warm-up. Each step includes its start and not its end.
struct Clock {
  // Takes what the scenario says, and checks all that can be checked without the log.
  static absl::StatusOr<Clock> For(const proto::Scenario& scenario);

  // Fits it to a log's first and last event, and writes what it chose into the scenario.
  absl::Status Fit(Time first, Time last, proto::Scenario& scenario);

  // For a stream, until Fit() is called at its end: there are as many steps as there may be.
  void Open(Time first, uint32_t most_steps);

  Time start(uint32_t index) const { return index == 0 ? origin : end(index - 1); }
  Time end(uint32_t index) const { return origin + warmup + index * step; }
  bool has_round(uint32_t index) const { return index > 0 && (index - 1) % (every / step) == 0; }

  // The first step from 1 on that starts at or after `time`. It may lie past the run.
  int64_t StepFrom(Time time) const;

  Time origin = 0;
  Time last_event = 0;
  Duration warmup = 0;
  Duration step = 0;
  Duration every = 0;
  std::optional<Duration> lifetime;
  uint32_t log_steps = 0;  // Up to the one with the last event.
  uint32_t steps = 0;
  bool goes_on = false;  // Beyond the log.
  bool open = false;
};

// Whether a log that goes on to `last_event` covers the round that ends at `end`, but for at most
// 2% of its length. Fewer of a round's entries come true if the log cuts it short.
inline bool CoversRound(Time last_event, Time end, Duration every) {
  return end - last_event <= every / 50;
}

// The 0.5 of "50%", if the text has that form and is not negative.
std::optional<double> ParseShare(absl::string_view text);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_CLOCK_H_
