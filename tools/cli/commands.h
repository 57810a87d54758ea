// What each command does once its flags are read.

#ifndef LINKLOOP_TOOLS_CLI_COMMANDS_H_
#define LINKLOOP_TOOLS_CLI_COMMANDS_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "sim/output/export.h"
#include "sim/scenario/options.h"
#include "sim/study.h"

namespace linkloop {

// The flags that make up a scenario. They override its file.
struct ScenarioFlags {
  std::string file;
  std::optional<std::string> predictors;
  std::vector<std::string> sweeps;
  std::vector<std::pair<const Option*, std::string>> options;
};

absl::Status RunCommand(const ScenarioFlags& flags, StudyOptions options);
absl::Status ReportCommand(const ReportOptions& options);
absl::Status ExportCommand(const ExportOptions& options);
absl::Status ConvertCommand(const ScenarioFlags& flags, const std::string& out);
absl::Status InspectCommand(const ScenarioFlags& flags);
absl::Status GenerateCommand(const ScenarioFlags& flags, const std::string& out,
                             const std::string& groups);
absl::Status EvaluateCommand(const ScenarioFlags& flags, const std::string& out,
                             const std::string& roc, int threads);
absl::Status RecommendCommand(const ScenarioFlags& flags, const std::string& out, int threads);
absl::Status ListCommand();

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_COMMANDS_H_
