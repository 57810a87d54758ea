// What each command does once its flags are read.

#ifndef LINKLOOP_TOOLS_CLI_COMMANDS_H_
#define LINKLOOP_TOOLS_CLI_COMMANDS_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "sim/evaluate/offline.h"
#include "sim/output/export.h"
#include "sim/run/merge.h"
#include "sim/run/slurm.h"
#include "sim/scenario/options.h"
#include "tools/cli/console.h"
#include "tools/cli/progress_bar.h"

namespace linkloop {

// The flags that make up a scenario. They override its file.
struct ScenarioFlags {
  std::string file;
  std::optional<std::string> predictors;
  std::vector<std::string> sweeps;
  std::vector<std::pair<const Option*, std::vector<std::string>>> options;
};

// What to say when memory runs out.
absl::Status OutOfMemory();

class Commands {
 public:
  Commands(const ScenarioFlags& flags, const Console& console) : flags_(flags), console_(console) {}

  absl::Status Run(StudyOptions options) const;
  absl::Status Submit(const StudyOptions& study, const SlurmOptions& slurm) const;
  absl::Status Merge(const MergeOptions& options) const;
  absl::Status Report(const ReportOptions& options) const;
  absl::Status Export(const ExportOptions& options) const;
  absl::Status Convert(const std::string& out) const;
  absl::Status Inspect() const;
  absl::Status Generate(const std::string& out, const std::string& groups) const;
  absl::Status Evaluate(const std::string& out, const std::string& roc, int threads) const;
  absl::Status Recommend(const std::string& out, int threads) const;
  absl::Status List() const;

 private:
  absl::StatusOr<proto::Scenario> Scenario() const;
  OfflineOptions Reporting(const std::string& out, const std::string& roc, int threads,
                           ProgressBar& bar) const;

  const ScenarioFlags& flags_;
  const Console& console_;
};

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_COMMANDS_H_
