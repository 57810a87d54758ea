#ifndef LINKLOOP_SIM_RUN_BARRED_H_
#define LINKLOOP_SIM_RUN_BARRED_H_

#include "absl/status/status.h"
#include "sim/input/event_log.h"
#include "sim/scenario/plan.h"

namespace linkloop {

// Finds the accounts that each policy bars, and adds their files to the plan's input summary. An id
// that the scenario itself names must be in the log, while a file may list others too.
absl::Status FindBarredAccounts(const EventLog& log, Plan& plan);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_BARRED_H_
