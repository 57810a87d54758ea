// Scenarios that runs stored in an earlier format, brought up to date with their meaning kept.

#ifndef LINKLOOP_SIM_SCENARIO_MIGRATION_H_
#define LINKLOOP_SIM_SCENARIO_MIGRATION_H_

#include "proto/scenario.pb.h"

namespace linkloop {

// For formats up to 3, in which `pagerank` always jumped from a dead end to anyone.
void MigrateFromFormat3(proto::Scenario& scenario);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_MIGRATION_H_
