// A run as a Slurm job array of shards, and a job that merges them.

#ifndef LINKLOOP_SIM_RUN_SLURM_H_
#define LINKLOOP_SIM_RUN_SLURM_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/run/study_options.h"

namespace linkloop {

struct SlurmOptions {
  uint32_t shards = 0;
  std::vector<std::string> program;  // The words that start linkloop on a node.
  std::vector<std::string> sbatch;   // Further arguments; see DivideSbatchOptions().
};

struct SlurmJobs {
  std::string array;
  std::string merge;
  std::filesystem::path logs;  // Their folder, or the pattern that --output gave sbatch.
};

// Checks the scenario and its log first. A task that is requeued resumes from its checkpoints.
absl::StatusOr<SlurmJobs> Submit(const proto::Scenario& scenario, const StudyOptions& study,
                                 const SlurmOptions& slurm);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_SLURM_H_
