#ifndef LINKLOOP_SIM_RUN_MERGE_H_
#define LINKLOOP_SIM_RUN_MERGE_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "sim/output/report/report.h"

namespace linkloop {

struct MergeOptions {
  std::vector<std::filesystem::path> shards;
  std::filesystem::path out;
  bool overwrite = false;
};

// Joins all the shards of a run into what the run would have been without them. They are left as
// they are.
absl::StatusOr<Results> Merge(const MergeOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_MERGE_H_
