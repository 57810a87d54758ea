#include "tools/cli/commands.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/match.h"
#include "core/status.h"
#include "sim/input/profile.h"
#include "sim/input/read_log.h"
#include "sim/output/log_csv.h"
#include "sim/output/output_file.h"
#include "sim/output/run_folder.h"
#include "sim/scenario/scenario_file.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/text.h"

namespace linkloop {
namespace {

absl::StatusOr<proto::Scenario> ScenarioFrom(const ScenarioFlags& flags) {
  proto::Scenario scenario;
  if (!flags.file.empty()) {
    LINKLOOP_ASSIGN(scenario, ReadScenario(flags.file));
  }
  if (flags.predictors) SetPredictors(*flags.predictors, scenario);
  for (const auto& [option, text] : flags.options) {
    google::protobuf::Message* owner = &scenario;
    if (option->containing_type() == proto::Input::descriptor()) owner = scenario.mutable_input();
    LINKLOOP_TRY(SetOption(*option, text, *owner));
  }
  return scenario;
}

// Errors name options by their flags. This says so where the value is the scenario file's.
absl::Status BlameScenarioFile(const absl::Status& error, const ScenarioFlags& flags) {
  for (const Option* option : OptionsOf(*proto::Scenario::descriptor())) {
    const bool is_flag =
        std::ranges::any_of(flags.options, [&](const auto& flag) { return flag.first == option; });
    if (!flags.file.empty() && !is_flag &&
        absl::StartsWith(error.message(), FlagOf(*option) + " ")) {
      return Invalid(error.message(), " (it is the field ", option->name(), " in ", flags.file,
                     ")");
    }
  }
  return error;
}

absl::Status Print(const std::string& text) { return WriteFile("-", text); }

}  // namespace

absl::Status RunCommand(const ScenarioFlags& flags, StudyOptions options) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  ProgressBar bar;
  options.on_start = [&](const proto::Header& header) {
    std::cerr << DescribeInput(scenario.input().events(), header.input()) << DescribeRun(header);
  };
  options.on_progress = [&](double done) { bar.Show(done); };
  const absl::StatusOr<Summary> summary = RunStudy(scenario, options);
  bar.Clear();
  if (!summary.ok()) return BlameScenarioFile(summary.status(), flags);
  std::cerr << absl::StrFormat("Wrote trace.csv and summary.csv to %s in %.1f s\n\n",
                               options.out.string(), bar.seconds());
  return Print(DescribeEffects(*summary));
}

absl::Status ExportCommand(const ExportOptions& options) {
  LINKLOOP_ASSIGN(const std::string note, Export(options));
  std::cerr << note;
  return absl::OkStatus();
}

absl::Status ConvertCommand(const ScenarioFlags& flags, const std::string& out) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  LINKLOOP_TRY(RunFolder::CheckDestination(out, scenario.input().events()));
  LINKLOOP_ASSIGN(const EventLog log, ReadLog(scenario.input()));
  std::cerr << DescribeInput(scenario.input().events(), log.summary);
  return WriteLogCsv(log, out);
}

absl::Status InspectCommand(const ScenarioFlags& flags) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  LINKLOOP_ASSIGN(const EventLog log, ReadLog(scenario.input()));
  return Print(DescribeInput(scenario.input().events(), log.summary) +
               DescribeProfile(ProfileOf(log)));
}

absl::Status GenerateCommand(GeneratorOptions options, const std::string& duration,
                             const std::string& out) {
  LINKLOOP_ASSIGN(options.duration, ParseDuration("--duration", duration));
  LINKLOOP_TRY(RunFolder::CheckDestination(out));
  return WriteGeneratedLog(options, out);
}

absl::Status ListCommand() { return Print(DescribeCatalogue()); }

}  // namespace linkloop
