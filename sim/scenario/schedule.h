// What one arm does at each step.

#ifndef LINKLOOP_SIM_SCENARIO_SCHEDULE_H_
#define LINKLOOP_SIM_SCENARIO_SCHEDULE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/predict/catalogue.h"
#include "core/rerank/rerank.h"
#include "proto/scenario.pb.h"
#include "sim/scenario/clock.h"

namespace linkloop {

struct Policy {
  // That of `options`, which are complete, with whatever `change` sets.
  static absl::StatusOr<Policy> For(proto::Arm options, const proto::Arm& change);

  RerankStrengths strengths() const {
    return {options.long_tail(), options.weak_ties(), options.diversity()};
  }

  proto::Arm options;
  std::optional<PredictorSpec> predictor;  // None while nothing is recommended.
  Duration cooldown = 0;
  std::vector<UserId> barred;  // Ascending. Set once the log is read.
};

struct Schedule {
  // A window's steps. It has no effect on those without a round.
  struct Span {
    uint32_t first = 0;
    uint32_t end = 0;
  };

  // Writes out the defaults of the arm's predictors. The scenario's options must be complete.
  static absl::StatusOr<Schedule> For(const proto::Scenario& scenario, proto::Arm& arm);

  // Finds the steps of the windows from which it was made, and turns their shares into durations.
  absl::Status Fit(const Clock& clock, google::protobuf::RepeatedPtrField<proto::Window>& windows);

  bool NeedsText() const;

  size_t IndexAt(uint32_t step) const;
  const Policy& At(uint32_t step) const { return policies[IndexAt(step)]; }

  std::vector<Policy> policies;  // Outside the windows, and then within each.
  std::vector<Span> spans;       // By window.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_SCHEDULE_H_
