#include "tools/cli/commands.h"

#include <iostream>

#include "core/status.h"
#include "sim/input/profile.h"
#include "sim/input/read_log.h"
#include "sim/output/log_csv.h"
#include "sim/output/output_file.h"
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
  LINKLOOP_TRY(summary.status());
  std::cerr << absl::StrFormat("Wrote trace.csv and summary.csv to %s in %.1f s\n\n",
                               options.out.string(), bar.seconds());
  return Print(DescribeEffects(*summary));
}

absl::Status ConvertCommand(const ScenarioFlags& flags, const std::string& out) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  if (SameFile(out, scenario.input().events())) {
    return Invalid("--out is the log itself, ", out, "; name another file");
  }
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
  return WriteGeneratedLog(options, out);
}

absl::Status ListCommand() { return Print(DescribeCatalogue()); }

}  // namespace linkloop
