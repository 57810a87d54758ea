// Whether two scenarios, as runs store them, give the same numbers on the same log.

#ifndef LINKLOOP_SIM_RUN_SAME_SCENARIO_H_
#define LINKLOOP_SIM_RUN_SAME_SCENARIO_H_

#include <cstdint>
#include <string>

#include "proto/scenario.pb.h"

namespace linkloop {

// Of the options that decide the numbers, but for the input, which is known by its events.
uint64_t HashOfScenario(const proto::Scenario& scenario);

// The first option, but for the input, in which they differ, in words. Empty if there is none.
std::string DescribeDifference(const proto::Scenario& was, const proto::Scenario& is);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_SAME_SCENARIO_H_
