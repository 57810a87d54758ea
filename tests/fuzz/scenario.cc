// Any bytes are refused, or give plans whose stored scenarios can be planned again.

#include "sim/scenario/plan.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"
#include "tests/fuzz/fuzz_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using linkloop::Plan;
  const auto scenario = linkloop::ReadScenario(linkloop::FuzzFile(data, size));
  if (!scenario.ok()) return 0;
  linkloop::proto::InputSummary log;
  log.set_last_time(30 * linkloop::kDay);
  for (const linkloop::Study& study :
       linkloop::ExpandStudies(*scenario).value_or(std::vector<linkloop::Study>())) {
    absl::StatusOr<Plan> plan = Plan::For(study.scenario);
    if (!plan.ok() || !plan->Fit(log).ok()) continue;
    absl::StatusOr<Plan> again = Plan::For(plan->MakeHeader().scenario());
    linkloop::Insist(again.ok() && again->Fit(log).ok() && again->clock.steps == plan->clock.steps);
  }
  return 0;
}
