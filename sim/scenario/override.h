#ifndef LINKLOOP_SIM_SCENARIO_OVERRIDE_H_
#define LINKLOOP_SIM_SCENARIO_OVERRIDE_H_

#include <string>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/scenario/options.h"

namespace linkloop {

// Replaces the arms, as --predictors does.
void OverridePredictors(absl::string_view list, proto::Scenario& scenario);

// Each of these acts as its flag does: for the whole scenario, and in place of any value that an
// arm, window, variant or sweep has for the option. It returns whether there was such a value.
absl::StatusOr<bool> Override(const Option& option, const std::string& text,
                              proto::Scenario& scenario);
bool OverrideWithSweep(const std::string& text, proto::Scenario& scenario);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_OVERRIDE_H_
