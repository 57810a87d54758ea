#include "tools/cli/commands.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "sim/evaluate/recommend.h"
#include "sim/input/features.h"
#include "sim/input/profile.h"
#include "sim/input/read_log.h"
#include "sim/output/figures.h"
#include "sim/output/log_csv.h"
#include "sim/output/output_file.h"
#include "sim/output/run_folder.h"
#include "sim/scenario/override.h"
#include "sim/scenario/places.h"
#include "sim/scenario/scenario_file.h"
#include "tools/cli/layout.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/text.h"

namespace linkloop {
namespace {

absl::StatusOr<proto::Scenario> ScenarioFrom(const ScenarioFlags& flags) {
  proto::Scenario scenario;
  if (!flags.file.empty()) {
    LINKLOOP_ASSIGN(scenario, ReadScenario(flags.file));
  }
  if (flags.predictors) OverridePredictors(*flags.predictors, scenario);
  const auto note = [&](bool replaced, const std::string& flag) {
    if (replaced)
      std::cerr << flag << " replaces each arm's, window's, variant's or sweep's own value\n";
  };
  for (const std::string& sweep : flags.sweeps)
    note(OverrideWithSweep(sweep, scenario), "--sweep " + sweep);
  for (const auto& [option, text] : flags.options) {
    LINKLOOP_ASSIGN(const bool replaced, Override(*option, text, scenario));
    note(replaced, FlagOf(option->name()));
  }
  return scenario;
}

absl::Status Print(const std::string& text) { return WriteFile("-", text); }

// An Evaluation or a Recommendation.
template <typename Job>
absl::StatusOr<Job> JobFrom(const ScenarioFlags& flags) {
  Job job;
  proto::Listing& listing = *job.mutable_listing();
  for (const auto& [option, text] : flags.options) {
    for (Message* owner : std::array<Message*, 3>{&job, &listing, listing.mutable_input()}) {
      if (owner->GetDescriptor() == option->containing_type())
        LINKLOOP_TRY(SetOption(*option, text, "", *owner));
    }
  }
  if (!flags.predictors) return job;
  for (const absl::string_view name : absl::StrSplit(*flags.predictors, ',')) {
    listing.add_predictor(std::string(absl::StripAsciiWhitespace(name)));
  }
  return job;
}

OfflineOptions Reporting(const std::string& out, const std::string& roc, int threads) {
  return {
      .out = out,
      .roc = roc,
      .threads = threads,
      .on_read = [](const std::vector<Fact>& facts) { std::cerr << FormatFacts("Read", facts); },
      .on_ranked =
          [](const std::string& name, uint64_t served, uint64_t asked) {
            std::cerr << Printable(name) << ": lists for " << Grouped(served) << " of "
                      << Counted(asked, "user") << '\n';
          }};
}

}  // namespace

absl::Status RunCommand(const ScenarioFlags& flags, StudyOptions options) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  ProgressBar bar;
  std::string last_input;
  options.on_start = [&](const proto::Header& header) {
    bar.Clear();
    const proto::Input& input =
        (scenario.input().has_events() ? scenario : header.scenario()).input();
    const std::string described = DescribeInput(input, header.input());
    if (std::exchange(last_input, described) != described) std::cerr << described;
    std::cerr << DescribeRun(header);
  };
  options.on_progress = [&](double done) { bar.Show(done); };
  const absl::StatusOr<Results> results = RunStudy(scenario, options);
  bar.Clear();
  LINKLOOP_TRY(results.status());
  std::cerr << absl::StrFormat("Wrote %s and the tables beside it in %.1f s\n\n",
                               results->page.string(), bar.seconds());
  return Print(DescribeResults(*results));
}

absl::Status ReportCommand(const ReportOptions& options) {
  LINKLOOP_ASSIGN(const Results results, RebuildReport(options));
  if (options.out == "-" || options.summary == "-") return absl::OkStatus();
  std::cerr << "Wrote " << results.page.string() << "\n\n";
  return Print(DescribeResults(results));
}

absl::Status ExportCommand(const ExportOptions& options) {
  LINKLOOP_ASSIGN(const std::string note, Export(options));
  std::cerr << note;
  return absl::OkStatus();
}

absl::Status ConvertCommand(const ScenarioFlags& flags, const std::string& out) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  LINKLOOP_TRY(RunFolder::CheckDestination(out, FilesOf(scenario)));
  LINKLOOP_ASSIGN(const EventLog log, ReadLog(scenario.input()));
  std::cerr << DescribeInput(scenario.input(), log.summary);
  return WriteLogCsv(log, out);
}

absl::Status InspectCommand(const ScenarioFlags& flags) {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ScenarioFrom(flags));
  LINKLOOP_ASSIGN(EventLog log, ReadLog(scenario.input()));
  LINKLOOP_TRY(ReadFeatures(scenario.input(), /*adds_users=*/false, log));
  return Print(DescribeInput(scenario.input(), log.summary) + DescribeProfile(ProfileOf(log)));
}

absl::Status GenerateCommand(const ScenarioFlags& flags, const std::string& out,
                             const std::string& groups) {
  proto::Generator options;
  for (const auto& [option, text] : flags.options)
    LINKLOOP_TRY(SetOption(*option, text, "", options));
  LINKLOOP_TRY(RunFolder::CheckDestination(out));
  if (!groups.empty()) LINKLOOP_TRY(RunFolder::CheckDestination(groups));
  if (SameFile(out, groups)) return Invalid(out, " is named twice; give the groups their own file");
  return WriteGeneratedLog(options, out, groups);
}

absl::Status EvaluateCommand(const ScenarioFlags& flags, const std::string& out,
                             const std::string& roc, int threads) {
  LINKLOOP_ASSIGN(const auto evaluation, JobFrom<proto::Evaluation>(flags));
  LINKLOOP_ASSIGN(const ScoreTable scores, Evaluate(evaluation, Reporting(out, roc, threads)));
  if (out == "-" || roc == "-") return absl::OkStatus();
  std::cerr << (out.empty() ? "" : "Wrote " + out + "\n") << '\n';
  return Print(DescribeScores(scores));
}

absl::Status RecommendCommand(const ScenarioFlags& flags, const std::string& out, int threads) {
  LINKLOOP_ASSIGN(const auto recommendation, JobFrom<proto::Recommendation>(flags));
  return Recommend(recommendation, Reporting(out, "", threads));
}

absl::Status ListCommand() { return Print(DescribeCatalogue()); }

}  // namespace linkloop
