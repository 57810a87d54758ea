#ifndef LINKLOOP_SIM_SIMULATION_H_
#define LINKLOOP_SIM_SIMULATION_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "sim/engine/timeline.h"
#include "sim/output/run_folder.h"

namespace linkloop {

// Takes the share of the work that is done.
using OnProgress = absl::FunctionRef<void(double)>;

// Runs every arm and replicate of one study over the same steps, into its trace and journals. The
// log need no longer have its events.
absl::Status Simulate(const Plan& plan, const EventLog& log, const Timeline& timeline,
                      const RunFolder& folder, MessageWriter& trace, OnProgress on_progress);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SIMULATION_H_
