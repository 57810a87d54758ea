// The commands and their flags.

#include "tools/cli/program.h"

#include <exception>
#include <new>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/evaluate/recommend.h"
#include "tools/cli/commands.h"
#include "tools/cli/flags.h"

namespace linkloop {
namespace {

absl::StatusOr<proto::Header::Shard> ParseShard(const std::string& text) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('/', 1));
  uint32_t index = 0;
  uint32_t count = 0;
  if (!absl::SimpleAtoi(parts.first, &index) || !absl::SimpleAtoi(parts.second, &count) ||
      index >= count || count > kMostShards) {
    return Invalid("--shard is ", Quoted(text),
                   "; write I/N, with I from 0 to N - 1 and N at most ", kMostShards);
  }
  proto::Header::Shard shard;
  shard.set_index(index);
  shard.set_count(count);
  return shard;
}

class Program {
 public:
  Program(const std::vector<std::string>& program, const Console& console) : console_(console) {
    slurm_.program = program;
    app_.set_version_flag("--version", "linkloop " LINKLOOP_VERSION);
    app_.allow_extras()->require_subcommand(0, 1);
    app_.option_defaults()->take_last();
    app_.get_formatter()->column_width(36);
    AddRun();
    AddSubmit();
    AddMerge();
    AddReport();
    AddExport();
    AddEvaluate();
    AddRecommend();
    AddLogCommands();
    AddGenerate();
    Add("list", "List the predictors and the metrics", [this] { return commands_.List(); });
  }

  absl::Status Run(std::vector<std::string> arguments) {
    try {
      std::ranges::reverse(arguments);
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      std::ostringstream answer;
      app_.exit(request, answer);
      return console_.print(answer.str());
    }
    LINKLOOP_TRY(CheckLeftovers(app_));
    constexpr int kMostThreads = 1024;
    if (study_.threads > kMostThreads) {
      return Invalid("--threads is ", study_.threads, "; it must be at most ", kMostThreads);
    }
    LINKLOOP_ASSIGN(study_.checkpoint_every,
                    ParseDuration("--checkpoint-every", checkpoint_every_));
    if (shard_) {
      LINKLOOP_ASSIGN(study_.shard, ParseShard(*shard_));
    }
    for (const auto& [command, action] : actions_) {
      if (!command->parsed()) continue;
      LINKLOOP_TRY(CheckLeftovers(*command));
      return action();
    }
    return Invalid("name a command\n\n", app_.help());
  }

 private:
  using Action = std::function<absl::Status()>;

  CLI::App& Add(const std::string& name, const std::string& help, Action action) {
    return *actions_.emplace_back(app_.add_subcommand(name, help), std::move(action)).first;
  }

  void AddOut(CLI::App& command) {
    command.add_option("--out", out_, "The CSV file to write; .gz compresses (default: print it)")
        ->type_name("FILE");
  }

  void AddThreads(CLI::App& command) {
    AddNumber(command, "--threads", study_.threads,
              "The number of threads (default: one a usable core)");
  }

  void AddListing(CLI::App& command, const google::protobuf::Descriptor& own,
                  const std::string& predictors) {
    command
        .add_option("--predictors", scenario_.predictors,
                    "See `linkloop list` (default: " + predictors + ")")
        ->type_name("A,B");
    AddFlags(command, *proto::Listing::descriptor(), scenario_);
    AddFlags(command, own, scenario_);
    AddThreads(command);
    AddFlags(command, *proto::Input::descriptor(), scenario_, "Reading a log", "groups");
  }

  void AddEvaluate() {
    CLI::App& command = Add("evaluate", "Compare predictors offline, by accuracy and by effect",
                            [this] { return commands_.Evaluate(table_, roc_, study_.threads); });
    command.add_option("--out", table_, "Also write the table as CSV")->type_name("FILE");
    command.add_option("--roc", roc_, "Also write the points of the ROC curves")->type_name("FILE");
    AddListing(command, *proto::Evaluation::descriptor(), "all");
  }

  void AddRecommend() {
    CLI::App& command = Add("recommend", "Write users' lists, with scores, for a graph or a log",
                            [this] { return commands_.Recommend(out_, study_.threads); });
    AddOut(command);
    AddListing(command, *proto::Recommendation::descriptor(), kDefaultRecommender);
  }

  void AddStudy(CLI::App& run) {
    run.add_option("scenario", scenario_.file, "A scenario, which the flags override")
        ->type_name("FILE");
    AddFlags(run, *proto::Input::descriptor(), scenario_);
    run.add_option("--out", study_.out, "The folder for the results")->type_name("DIR");
    run.add_option("--predictors", scenario_.predictors,
                   "One arm each, or none; see `linkloop list`")
        ->type_name("A,B")
        ->default_str(kDefaultPredictors);
    run.add_option("--sweep", scenario_.sweeps,
                   "An arm for each value of an arm's option, or a study for each of another's")
        ->type_name("OPTION=A,B")
        ->allow_extra_args(false)
        ->take_all();
    AddFlags(run, *proto::Scenario::descriptor(), scenario_);
    AddFlags(run, *proto::Arm::descriptor(), scenario_,
             "Options for all arms (a scenario can also set them for one)");
    AddThreads(run);
    run.add_flag("--overwrite", study_.overwrite, "Replace the run that the folder holds");
    run.add_flag("--resume", study_.resume,
                 "Go on with it from its checkpoints, over a log that may have grown");
    run.add_option("--checkpoint-every", checkpoint_every_,
                   "The wall-clock time between checkpoints")
        ->type_name("DURATION")
        ->capture_default_str();
  }

  void AddRun() {
    CLI::App& command = Add("run", "Replay a log under each predictor and compare with the control",
                            [this] { return commands_.Run(study_); });
    AddStudy(command);
    command
        .add_option("--shard", shard_,
                    "Run only this part of the arms and replicates, from 0/N; see merge")
        ->type_name("I/N");
  }

  void AddSubmit() {
    CLI::App& command = Add("submit", "Spread a run over a Slurm cluster",
                            [this] { return commands_.Submit(study_, slurm_); });
    AddNumber(command, "--shards", slurm_.shards, "The number of tasks in the job array")
        ->required();
    command
        .add_option("--sbatch", slurm_.sbatch,
                    "An argument for sbatch, as in --sbatch=--time=60; may be repeated")
        ->type_name("ARGUMENT")
        ->allow_extra_args(false)
        ->take_all();
    AddStudy(command);
  }

  void AddMerge() {
    CLI::App& command =
        Add("merge", "Join the shards of a run", [this] { return commands_.Merge(merge_); });
    command.add_option("shards", merge_.shards, "Their folders")
        ->type_name("DIR")
        ->take_all()
        ->required();
    command.add_option("--out", merge_.out, "The folder for the results")->type_name("DIR");
    command.add_flag("--overwrite", merge_.overwrite, "Replace the run that the folder holds");
  }

  void AddReport() {
    CLI::App& command = Add("report", "Rebuild a run's report, or compare several runs in one",
                            [this] { return commands_.Report(report_); });
    command.add_option("runs", report_.runs, "The runs' folders")
        ->type_name("DIR")
        ->take_all()
        ->required();
    command
        .add_option("--out", report_.out,
                    "The page to write (default: report.html in the one folder)")
        ->type_name("FILE");
    command
        .add_option("--baseline", report_.baseline,
                    "The arm against which effects are taken (default: the run's own)")
        ->type_name("ARM");
    command.add_option("--summary", report_.summary, "Also write the effects as CSV")
        ->type_name("FILE");
  }

  void AddExport() {
    CLI::App& command = Add("export", "Write one step of a run", [this] {
      if (step_flag_->count() > 0) export_.step = step_;
      return commands_.Export(export_);
    });
    command.add_option("run", export_.run, "The run's folder")->type_name("DIR")->required();
    command.add_option("--arm", export_.arm, "Its name, as trace.csv has it")
        ->type_name("NAME")
        ->default_val("control");
    AddNumber(command, "--replicate", export_.replicate, "From 0")->default_str("0");
    step_flag_ = AddNumber(command, "--step", step_, "From 0 (default: the last)");
    command
        .add_option("--graph", export_.graph,
                    "source,target,origin,time; or a .gexf or .graphml file for Gephi")
        ->type_name("FILE");
    command.add_option("--communities", export_.communities, "user,community")->type_name("FILE");
    command
        .add_option("--recommendations", export_.recommendations,
                    "user,rank,candidate,score,accepted; needs a run with --keep-lists")
        ->type_name("FILE");
  }

  void AddLogCommands() {
    CLI::App& convert = Add("convert", "Write a log's events as they are understood",
                            [this] { return commands_.Convert(out_); });
    AddFlags(convert, *proto::Input::descriptor(), scenario_);
    AddOut(convert);
    CLI::App& inspect = Add("inspect", "Show a log's counts, time span and activity",
                            [this] { return commands_.Inspect(); });
    AddFlags(inspect, *proto::Input::descriptor(), scenario_);
  }

  void AddGenerate() {
    CLI::App& command = Add("generate", "Make up a log that resembles Twitter's",
                            [this] { return commands_.Generate(out_, groups_); });
    AddOut(command);
    command.add_option("--groups", groups_, "Also write user,group with the communities")
        ->type_name("FILE");
    AddFlags(command, *proto::Generator::descriptor(), scenario_);
  }

  CLI::App app_{"Shows how link predictors would reshape a network over time.", "linkloop"};
  const Console& console_;
  std::vector<std::pair<CLI::App*, Action>> actions_;
  ScenarioFlags scenario_;
  Commands commands_{scenario_, console_};
  StudyOptions study_;
  std::string checkpoint_every_ = FormatDuration(study_.checkpoint_every);
  std::optional<std::string> shard_;
  SlurmOptions slurm_;
  MergeOptions merge_;
  ExportOptions export_;
  CLI::Option* step_flag_ = nullptr;
  uint32_t step_ = 0;
  ReportOptions report_;
  std::string groups_;
  std::string table_;
  std::string roc_;
  std::string out_ = "-";
};

}  // namespace

absl::Status RunProgram(const std::vector<std::string>& program, std::vector<std::string> arguments,
                        const Console& console) {
  try {
    return Program(program, console).Run(std::move(arguments));
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const std::exception& error) {
    return Invalid(error.what());
  }
}

}  // namespace linkloop
