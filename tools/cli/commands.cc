#include "tools/cli/commands.h"

#include <functional>
#include <new>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "oneapi/tbb/task_arena.h"
#include "sim/evaluate/recommend.h"
#include "sim/input/features.h"
#include "sim/input/profile.h"
#include "sim/input/read_log.h"
#include "sim/memory.h"
#include "sim/output/figures.h"
#include "sim/output/log_csv.h"
#include "sim/output/output_file.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace_reader.h"
#include "sim/places.h"
#include "sim/run/study.h"
#include "sim/scenario/override.h"
#include "sim/scenario/scenario_file.h"
#include "tools/cli/layout.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/text.h"

namespace linkloop {
namespace {

absl::Status Set(const Option& option, const std::vector<std::string>& values, Message& owner) {
  if (!option.is_repeated()) return SetOption(option, values.front(), "", owner);
  SetValues(option, values, owner);
  return absl::OkStatus();
}

// An Evaluation or a Recommendation.
template <typename Job>
absl::StatusOr<Job> JobFrom(const ScenarioFlags& flags) {
  Job job;
  proto::Listing& listing = *job.mutable_listing();
  for (const auto& [option, values] : flags.options) {
    for (Message* owner : std::array<Message*, 3>{&job, &listing, listing.mutable_input()}) {
      if (owner->GetDescriptor() == option->containing_type())
        LINKLOOP_TRY(Set(*option, values, *owner));
    }
  }
  if (!flags.predictors) return job;
  for (const absl::string_view name : absl::StrSplit(*flags.predictors, ',')) {
    listing.add_predictor(std::string(absl::StripAsciiWhitespace(name)));
  }
  return job;
}

}  // namespace

absl::Status OutOfMemory() {
  return absl::ResourceExhaustedError(absl::StrFormat(
      "out of memory, with %.3g GB to use; allow the program more, or give it a smaller input",
      MemoryLimit() / 1e9));
}

absl::StatusOr<proto::Scenario> Commands::Scenario() const {
  proto::Scenario scenario;
  if (!flags_.file.empty()) {
    LINKLOOP_ASSIGN(scenario, ReadScenario(flags_.file));
  }
  if (flags_.predictors) OverridePredictors(*flags_.predictors, scenario);
  const auto note = [&](bool replaced, const std::string& flag) {
    if (replaced)
      console_.say(flag + " replaces each arm's, window's, variant's or sweep's own value\n");
  };
  for (const std::string& sweep : flags_.sweeps)
    note(OverrideWithSweep(sweep, scenario), "--sweep " + sweep);
  for (const auto& [option, values] : flags_.options) {
    LINKLOOP_ASSIGN(const bool replaced, Override(*option, values.front(), scenario));
    if (option->is_repeated()) SetValues(*option, values, OwnerOf(*option, scenario));
    note(replaced, FlagOf(option->name()));
  }
  return scenario;
}

OfflineOptions Commands::Reporting(const std::string& out, const std::string& roc, int threads,
                                   ProgressBar& bar) const {
  return {.out = out,
          .roc = roc,
          .threads = threads,
          .on_read =
              [this](const std::vector<Fact>& facts) { console_.say(FormatFacts("Read", facts)); },
          .on_task = std::bind_front(&ProgressBar::ShowTask, &bar),
          .on_ranked =
              [this, &bar](const std::string& name, uint64_t served, uint64_t asked) {
                bar.Clear();
                console_.say(absl::StrCat(Printable(name), ": lists for ", Grouped(served), " of ",
                                          Counted(asked, "user"), "\n"));
              }};
}

absl::Status Commands::Run(StudyOptions options) const {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, Scenario());
  ProgressBar bar(console_);
  std::string last_input;
  const auto describe_input = [&](const proto::Header& header) {
    const proto::Input& input =
        (scenario.input().events().empty() ? header.scenario() : scenario).input();
    const std::string described =
        header.following() ? DescribeStream(header.input()) : DescribeInput(input, header.input());
    if (std::exchange(last_input, described) != described) console_.say(described);
  };
  // A stream holds all its arms and replicates, however many threads there are.
  bool threads_hold_graphs = false;
  options.on_start = [&](const proto::Header& header, uint64_t kept) {
    threads_hold_graphs = !header.following() && UnitsOf(header).size() > 1 &&
                          tbb::this_task_arena::max_concurrency() > 1;
    bar.Clear();
    describe_input(header);
    console_.say(DescribeRun(header, options.resume ? std::optional(kept) : std::nullopt));
  };
  options.on_progress = [&](double done) { bar.Show(done); };
  options.on_closed = [&](uint32_t step, Time end) {
    bar.Show(absl::StrCat("Measured step ", step, ", up to ", FormatTime(end)));
  };
  absl::StatusOr<Results> results;
  try {
    results = RunStudy(scenario, options);
  } catch (const std::bad_alloc&) {
    if (!threads_hold_graphs) throw;
    return absl::ResourceExhaustedError(
        absl::StrCat(OutOfMemory().message(),
                     ". Each thread holds an arm's graph, so fewer --threads need less"));
  }
  bar.Clear();
  LINKLOOP_TRY(results.status());
  if (options.shard) {
    console_.say(absl::StrFormat(
        "Wrote shard %d/%d to %s in %.1f s; join all of them with linkloop merge\n",
        options.shard->index(), options.shard->count(), options.out.string(), bar.seconds()));
    return absl::OkStatus();
  }
  if (IsStream(scenario.input())) describe_input(results->summaries.front().header);
  console_.say(absl::StrFormat("Wrote %s and the tables beside it in %.1f s\n\n",
                               results->page.string(), bar.seconds()));
  return console_.print(DescribeResults(*results));
}

absl::Status Commands::Submit(const StudyOptions& study, const SlurmOptions& slurm) const {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, Scenario());
  LINKLOOP_ASSIGN(const SlurmJobs jobs, linkloop::Submit(scenario, study, slurm));
  return console_.print(FormatFacts(
      "Submitted", {{"shards", absl::StrCat("job ", jobs.array, ", an array of ", slurm.shards)},
                    {"merge", absl::StrCat("job ", jobs.merge, ", which writes ",
                                           RunFolder(study.out).report().string())},
                    {"their logs", jobs.logs.string()}}));
}

absl::Status Commands::Merge(const MergeOptions& options) const {
  LINKLOOP_ASSIGN(const Results results, linkloop::Merge(options));
  console_.say(absl::StrCat("Wrote ", results.page.string(), " and the tables beside it, from ",
                            Counted(options.shards.size(), "shard"), "\n\n"));
  return console_.print(DescribeResults(results));
}

absl::Status Commands::Report(const ReportOptions& options) const {
  LINKLOOP_ASSIGN(const Results results, RebuildReport(options));
  if (options.out == "-" || options.summary == "-") return absl::OkStatus();
  console_.say("Wrote " + results.page.string() + "\n\n");
  return console_.print(DescribeResults(results));
}

absl::Status Commands::Export(const ExportOptions& options) const {
  LINKLOOP_ASSIGN(const std::string note, linkloop::Export(options));
  console_.say(note);
  return absl::OkStatus();
}

absl::Status Commands::Convert(const std::string& out) const {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, Scenario());
  LINKLOOP_TRY(RunFolder::CheckDestination(out, FilesOf(scenario)));
  LINKLOOP_ASSIGN(const EventLog log, ReadLog(scenario.input()));
  console_.say(DescribeInput(scenario.input(), log.summary));
  return WriteLogCsv(log, out);
}

absl::Status Commands::Inspect() const {
  LINKLOOP_ASSIGN(const proto::Scenario scenario, Scenario());
  LINKLOOP_ASSIGN(EventLog log, ReadLog(scenario.input()));
  LINKLOOP_TRY(ReadFeatures(scenario.input(), Strangers::kIgnore, log));
  return console_.print(DescribeInput(scenario.input(), log.summary) +
                        DescribeProfile(ProfileOf(log)));
}

absl::Status Commands::Generate(const std::string& out, const std::string& groups) const {
  proto::Generator options;
  for (const auto& [option, values] : flags_.options) LINKLOOP_TRY(Set(*option, values, options));
  LINKLOOP_TRY(RunFolder::CheckDestination(out));
  if (!groups.empty()) LINKLOOP_TRY(RunFolder::CheckDestination(groups));
  if (SameFile(out, groups)) return Invalid(out, " is named twice; give the groups their own file");
  return WriteGeneratedLog(options, out, groups);
}

absl::Status Commands::Evaluate(const std::string& out, const std::string& roc, int threads) const {
  LINKLOOP_ASSIGN(const auto evaluation, JobFrom<proto::Evaluation>(flags_));
  ProgressBar bar(console_);
  const absl::StatusOr<ScoreTable> scores =
      linkloop::Evaluate(evaluation, Reporting(out, roc, threads, bar));
  bar.Clear();
  LINKLOOP_TRY(scores.status());
  if (out == "-" || roc == "-") return absl::OkStatus();
  console_.say(out.empty() ? "\n" : "Wrote " + out + "\n\n");
  return console_.print(DescribeScores(*scores));
}

absl::Status Commands::Recommend(const std::string& out, int threads) const {
  LINKLOOP_ASSIGN(const auto recommendation, JobFrom<proto::Recommendation>(flags_));
  ProgressBar bar(console_);
  return linkloop::Recommend(recommendation, Reporting(out, "", threads, bar));
}

absl::Status Commands::List() const { return console_.print(DescribeCatalogue()); }

}  // namespace linkloop
