// Which of a user's sbatch options go to the job array, and which to the merge.

#ifndef LINKLOOP_SIM_RUN_SBATCH_OPTIONS_H_
#define LINKLOOP_SIM_RUN_SBATCH_OPTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace linkloop {

struct SbatchOptions {
  std::vector<std::string> for_array;  // It includes --array, with a task for each shard.
  std::vector<std::string> for_merge;
  bool waits = false;  // Whether sbatch is to wait for the merge, and give its exit status.
  std::string output;  // The user's pattern for the names of the logs, if any.
};

// Reads `words` as sbatch would, in which `-a 0-3`, `-a0-3`, `--arr 0-3` and `--array=0-3` are the
// same. An option goes to both jobs, except that:
//
//   --array       goes to the array. It must name all shards, or be just a throttle such as %2.
//   --dependency  goes to the array, for which the merge waits in turn.
//   --wait        goes to the merge, which ends last.
//   --quiet       is dropped, since it would hide the job's id.
//   --chdir       is refused, since the scripts name their files from the shards' folder.
absl::StatusOr<SbatchOptions> DivideSbatchOptions(const std::vector<std::string>& words,
                                                  uint32_t shards);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_SBATCH_OPTIONS_H_
