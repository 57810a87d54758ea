#ifndef LINKLOOP_SIM_RUN_STREAM_H_
#define LINKLOOP_SIM_RUN_STREAM_H_

#include "absl/status/statusor.h"
#include "sim/run/simulation.h"

namespace linkloop {

// How long a step waits for late events. Refuses a scenario that a stream cannot run.
absl::StatusOr<Duration> ToleranceOf(const Plan& plan);

// Runs a study on standard input, each step as soon as the stream has passed it. The plan is yet to
// be fitted.
absl::Status FollowStream(Plan plan, const Destination& destination, const StudyOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_STREAM_H_
