// A whole run, from a scenario to an output folder.

#ifndef LINKLOOP_SIM_STUDY_H_
#define LINKLOOP_SIM_STUDY_H_

#include <filesystem>
#include <functional>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "proto/trace.pb.h"
#include "sim/output/summary.h"

namespace linkloop {

// How to run a scenario. None of it changes the numbers.
struct StudyOptions {
  std::filesystem::path out;
  bool overwrite = false;
  int threads = 0;  // 0 stands for all cores.

  // Called once the log is read and everything is checked.
  std::function<void(const proto::Header&)> on_start = [](const proto::Header&) {};
  // Called after each step with the share of the work that is done, by one thread at a time.
  std::function<void(double)> on_progress = [](double) {};
};

// Nothing is written until the scenario and the log have passed all checks.
absl::StatusOr<Summary> RunStudy(const proto::Scenario& scenario, const StudyOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_STUDY_H_
