#include "sim/study.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/status.h"
#include "sim/input/barred.h"
#include "sim/input/features.h"
#include "sim/input/read_log.h"
#include "sim/output/report/section.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"
#include "sim/simulation.h"
#include "sim/threads.h"

namespace linkloop {
namespace {

class Runner {
 public:
  Runner(const proto::Scenario& scenario, const StudyOptions& options)
      : scenario_(scenario), options_(options), root_(options.out) {}

  absl::StatusOr<Results> Run() {
    LINKLOOP_ASSIGN(studies_, ExpandStudies(scenario_));
    LINKLOOP_TRY(Check());
    const bool several = !studies_.front().name.empty();
    if (several) {
      LINKLOOP_TRY(root_.ClaimForStudies(options_.overwrite, folders_));
      LINKLOOP_TRY(WriteFile(root_.scenario(), FormatScenario(Portable(scenario_))));
    }
    Results all = {{}, {}, root_.report()};
    for (size_t index = 0; index < studies_.size(); ++index) {
      LINKLOOP_TRY(Simulate(index));
      LINKLOOP_ASSIGN(Results results, WriteTables(folders_[index]));
      if (several) {
        all.summaries.push_back(results.summaries.front());
        *all.report.add_run() = results.report.run(0);
      }
      LINKLOOP_TRY(WriteReport(results));
      if (!several) return results;
    }
    LINKLOOP_TRY(WriteSummaryCsv(all.summaries, root_.summary_csv()));
    LINKLOOP_TRY(WriteReport(all));
    return all;
  }

 private:
  // What needs no log is checked first, since a log can take long to read.
  absl::Status Check() {
    const std::vector<std::filesystem::path> inputs = FilesOf(scenario_);
    for (const auto& [name, scenario] : studies_) LINKLOOP_TRY(Plan::For(scenario).status());
    LINKLOOP_TRY(root_.CheckAvailable(options_.overwrite, inputs));
    for (const auto& [name, scenario] : studies_) {
      folders_.push_back(name.empty() ? root_ : root_.ForStudy(folders_.size(), name));
      if (!name.empty()) LINKLOOP_TRY(folders_.back().CheckAvailable(options_.overwrite, inputs));
    }
    LINKLOOP_TRY(MakePlans());
    return ShareClock();
  }

  // Studies must differ only in what is swept, so what the scenario leaves open they get alike.
  absl::Status ShareClock() {
    Duration warmup = plans_.front().clock.warmup;
    Duration step = plans_.front().clock.step;
    Duration divisor = 0;
    for (const Plan& plan : plans_) {
      warmup = std::min(warmup, plan.clock.warmup);
      step = std::min(step, plan.clock.step);
      divisor = std::gcd(divisor, plan.clock.every);
    }
    const auto agrees = [&](const Plan& plan) {
      return plan.clock.warmup == warmup && plan.clock.step == step;
    };
    if (std::ranges::all_of(plans_, agrees)) return absl::OkStatus();
    for (auto& [name, scenario] : studies_) {
      if (!scenario.has_warmup()) scenario.set_warmup(FormatDuration(warmup));
      if (scenario.has_step()) continue;
      scenario.set_step(FormatDuration(scenario.has_every() ? RoundDuration(step, divisor) : step));
    }
    return MakePlans();
  }

  absl::Status MakePlans() {
    plans_.clear();
    for (const Study& study : studies_) {
      LINKLOOP_ASSIGN(Plan plan, Plan::For(study.scenario));
      LINKLOOP_TRY(Load(plan));
      LINKLOOP_TRY(plan.Fit(log_.summary));
      LINKLOOP_TRY(FindBarredAccounts(log_.ids, plan));
      plans_.push_back(std::move(plan));
    }
    return absl::OkStatus();
  }

  // Holds one log at a time, and reads it again only for another input.
  absl::Status Load(const Plan& plan) {
    const std::pair input(Portable(plan.scenario).input().SerializeAsString(), plan.text);
    if (loaded_ == input) return absl::OkStatus();
    log_ = {};
    LINKLOOP_ASSIGN(log_, ReadLog(plan.scenario.input(), plan.text));
    LINKLOOP_TRY(ReadFeatures(plan.scenario.input(), /*adds_users=*/false, log_));
    loaded_ = input;
    return absl::OkStatus();
  }

  absl::Status Simulate(size_t index) {
    const Plan& plan = plans_[index];
    const RunFolder& folder = folders_[index];
    LINKLOOP_TRY(Load(plan));
    if (log_.summary.events() != plan.input.events()) {
      return Invalid(plan.scenario.input().events(),
                     " changed during the run; run on a copy of it");
    }
    proto::Header header = plan.MakeHeader();
    header.set_format_version(kFormatVersion);
    header.set_program_version(LINKLOOP_VERSION);
    if (!studies_[index].name.empty()) header.set_study(studies_[index].name);
    LINKLOOP_ASSIGN(MessageWriter writer, folder.Claim(options_.overwrite));
    writer.Write(header);
    LINKLOOP_TRY(writer.Flush());
    LINKLOOP_TRY(WriteFile(folder.scenario(), FormatScenario(header.scenario())));
    options_.on_start(header);

    const Timeline timeline = CutIntoSteps(log_, plan);
    if (index + 1 == plans_.size()) log_.events = std::vector<Event>();
    return linkloop::Simulate(plan, log_, timeline, folder, writer, [&](double done) {
      options_.on_progress((static_cast<double>(index) + done) /
                           static_cast<double>(plans_.size()));
    });
  }

  static absl::StatusOr<Results> WriteTables(const RunFolder& folder) {
    LINKLOOP_ASSIGN(const Trace trace, ReadTrace(folder.trace()));
    LINKLOOP_TRY(WriteTraceCsv(trace, folder.trace_csv()));
    const proto::Header& header = trace.header();
    LINKLOOP_ASSIGN(const uint32_t baseline,
                    FindArm(header.scenario(), header.scenario().baseline()));
    Results results = {{Summarise(trace, baseline)}, {}, folder.report()};
    const Summary& summary = results.summaries.front();
    LINKLOOP_TRY(WriteSummaryCsv(results.summaries, folder.summary_csv()));
    LINKLOOP_ASSIGN(const Standings standings, ReadStandings(folder, header, summary.step));
    if (!header.input().group().empty())
      LINKLOOP_TRY(WriteMixingCsv(header, standings, folder.mixing_csv()));
    *results.report.add_run() = SectionFor(trace, summary, standings);
    return results;
  }

  const proto::Scenario& scenario_;
  const StudyOptions& options_;
  RunFolder root_;

  // By study.
  std::vector<Study> studies_;
  std::vector<RunFolder> folders_;
  std::vector<Plan> plans_;

  EventLog log_;
  std::optional<std::pair<std::string, TextUse>> loaded_;  // The input that it came from.
};

}  // namespace

absl::StatusOr<Results> RunStudy(const proto::Scenario& scenario, const StudyOptions& options) {
  return WithThreads(options.threads, [&] { return Runner(scenario, options).Run(); });
}

}  // namespace linkloop
