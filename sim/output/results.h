// The tables and the report that derive from a run's traces and journals.

#ifndef LINKLOOP_SIM_OUTPUT_RESULTS_H_
#define LINKLOOP_SIM_OUTPUT_RESULTS_H_

#include <span>

#include "absl/status/statusor.h"
#include "sim/output/report/report.h"
#include "sim/output/run_folder.h"

namespace linkloop {

class ResultWriter {
 public:
  explicit ResultWriter(RunFolder root) : root_(std::move(root)) { all_.page = root_.report(); }

  // For the root itself, or for each of its studies in turn.
  absl::Status Add(const RunFolder& study);

  absl::StatusOr<Results> Finish();

 private:
  RunFolder root_;
  Results all_;
  bool several_ = false;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_RESULTS_H_
