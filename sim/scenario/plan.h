// A scenario, checked and turned into the values that the engine runs on.

#ifndef LINKLOOP_SIM_SCENARIO_PLAN_H_
#define LINKLOOP_SIM_SCENARIO_PLAN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/predict/catalogue.h"
#include "proto/scenario.pb.h"
#include "sim/time.h"

namespace linkloop {

// Step 0 is the warm-up. Each step includes its start and not its end.
struct Clock {
  Time start(uint32_t index) const { return index == 0 ? origin : end(index - 1); }
  Time end(uint32_t index) const { return origin + warmup + index * step; }
  bool has_round(uint32_t index) const { return index > 0 && (index - 1) % (every / step) == 0; }

  Time origin = 0;
  Duration warmup = 0;
  Duration step = 0;
  Duration every = 0;
  uint32_t steps = 0;
};

struct Plan {
  // Checks all that can be checked without the log.
  static absl::StatusOr<Plan> For(proto::Scenario scenario);

  // Fits the clock to a log's first and last event, choosing what the scenario leaves open.
  absl::Status SetClock(Time first, Time last);

  proto::Scenario scenario;  // With defaults written out, and the control as its first arm.
  std::vector<std::optional<PredictorSpec>> predictors;  // By arm. The control has none.
  std::optional<Duration> lifetime;
  uint32_t distance_sources = 0;
  Clock clock;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_PLAN_H_
