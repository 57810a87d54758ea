// A whole run, from a scenario to an output folder.

#ifndef LINKLOOP_SIM_STUDY_H_
#define LINKLOOP_SIM_STUDY_H_

#include <filesystem>
#include <functional>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "proto/trace.pb.h"
#include "sim/output/report/report.h"

namespace linkloop {

// How to run a scenario. None of it changes the numbers.
struct StudyOptions {
  std::filesystem::path out;
  bool overwrite = false;
  int threads = 0;  // 0 stands for all cores.

  // Called before each study, once everything is checked.
  std::function<void(const proto::Header&)> on_start = [](const proto::Header&) {};
  // Called after each step with the share of the work that is done, by one thread at a time.
  std::function<void(double)> on_progress = [](double) {};
};

// Runs its one study, or those of its sweeps and variants in turn. Nothing is written until they
// and their logs have passed all checks.
absl::StatusOr<Results> RunStudy(const proto::Scenario& scenario, const StudyOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_STUDY_H_
