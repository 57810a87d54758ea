// One study's scenario, checked and turned into the values that the engine runs on.

#ifndef LINKLOOP_SIM_SCENARIO_PLAN_H_
#define LINKLOOP_SIM_SCENARIO_PLAN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "proto/trace.pb.h"
#include "sim/input/event_log.h"
#include "sim/scenario/clock.h"
#include "sim/scenario/schedule.h"

namespace linkloop {

inline constexpr int64_t kMostRows = 10'000'000;

// Users whose degrees are measured apart.
struct Subset {
  enum Kind { kCohort, kTreated, kUntreated };

  Kind kind;
  double treated;  // The share of users.
};

struct Plan {
  // Takes a scenario from ExpandStudies(), and checks all that can be checked without the log.
  static absl::StatusOr<Plan> For(proto::Scenario scenario);

  // Fits it to a log, choosing what the scenario leaves open.
  absl::Status Fit(const proto::InputSummary& log);

  // The same for the start of a stream, and then for its end.
  absl::Status Open(const proto::InputSummary& log);
  absl::Status Close(const proto::InputSummary& log);

  // Of the trace.
  int64_t columns() const;

  // Has what the plan itself says.
  proto::Header MakeHeader() const;

  proto::Scenario scenario;         // With defaults written out, and the control as its first arm.
  std::vector<Schedule> schedules;  // By arm.
  std::vector<Subset> subsets;
  uint32_t distance_sources = 0;
  Wanted metrics;
  TextUse text = TextUse::kNone;
  Clock clock;
  proto::InputSummary input;
};

// Refuses a log whose outliers would set the clock of a plan that is yet to be fitted.
absl::Status CheckOutliers(const Plan& plan, const std::optional<Outliers>& outliers);

// The index of the arm with this name.
absl::StatusOr<uint32_t> FindArm(const proto::Scenario& scenario, absl::string_view name);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_PLAN_H_
