// A whole run, from a scenario to an output folder.

#ifndef LINKLOOP_SIM_RUN_STUDY_H_
#define LINKLOOP_SIM_RUN_STUDY_H_

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/output/report/report.h"
#include "sim/run/study_options.h"

namespace linkloop {

// Runs its one study, or those of its sweeps and variants in turn. Nothing is changed until they
// and their logs have passed all checks. A shard has no results.
absl::StatusOr<Results> RunStudy(const proto::Scenario& scenario, const StudyOptions& options);

// Those checks alone.
absl::Status CheckStudy(const proto::Scenario& scenario, const StudyOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_STUDY_H_
