// From a scenario with sweeps and variants to plain studies, whose arms are written out and named.

#ifndef LINKLOOP_SIM_SCENARIO_SWEEP_H_
#define LINKLOOP_SIM_SCENARIO_SWEEP_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "proto/scenario.pb.h"

namespace linkloop {

// `option=value,value`
struct Sweep {
  static Sweep Parse(absl::string_view text);

  std::string option;
  std::vector<std::string> values;
};

struct Study {
  std::string name;  // Empty if the scenario is a single study.
  proto::Scenario scenario;
};

// Several sweeps give every combination of their values, for each variant.
absl::StatusOr<std::vector<Study>> ExpandStudies(proto::Scenario scenario);

// The options that an arm or variant sets, as in "top_k=5 weak_ties=0.5".
std::string DescribeOptions(const proto::Arm& arm);

// The predictor, options and windows of an arm, which are its default name.
std::string DescribeArm(const proto::Arm& arm);

// Such as "off from 50%".
std::string DescribeWindow(const proto::Window& window);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_SWEEP_H_
