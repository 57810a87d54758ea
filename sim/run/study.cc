#include "sim/run/study.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/status.h"
#include "sim/input/features.h"
#include "sim/input/read_log.h"
#include "sim/output/folder_lock.h"
#include "sim/output/replacement.h"
#include "sim/output/results.h"
#include "sim/places.h"
#include "sim/run/barred.h"
#include "sim/run/build_id.h"
#include "sim/run/footprint.h"
#include "sim/run/stream.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"
#include "sim/threads.h"

namespace linkloop {
namespace {

class Runner {
 public:
  Runner(const proto::Scenario& scenario, const StudyOptions& options)
      : scenario_(scenario), options_(options), root_(options.out), replacement_(root_) {}

  // What needs no log is checked first, since a log can take long to read.
  absl::Status Check() {
    LINKLOOP_ASSIGN(studies_, ExpandStudies(scenario_));
    for (const auto& [name, scenario] : studies_) LINKLOOP_TRY(Plan::For(scenario).status());
    LINKLOOP_TRY(FindDestinations());
    if (std::ranges::any_of(studies_,
                            [](const Study& study) { return IsStream(study.scenario.input()); }))
      return CheckStream();
    if (scenario_.input().has_late())
      return Invalid(Named(scenario_.input(), "late"),
                     " is for a stream; a file's events may come in any order");
    LINKLOOP_TRY(MakePlans());
    LINKLOOP_TRY(ShareClock());
    uint64_t units = 0;
    for (size_t index = 0; index < plans_.size(); ++index) {
      Destination& destination = destinations_[index];
      const proto::Scenario& scenario = plans_[index].scenario;
      if (destination.shard) destination.shard->set_offset(units);
      units += uint64_t{scenario.replicates()} * scenario.arm_size();
      LINKLOOP_TRY(destination.CheckEarlierScenario(plans_[index]));
    }
    return absl::OkStatus();
  }

  // As far as the first study shows, which for a run is checked when it starts.
  absl::Status CheckEvents() {
    if (!destinations_.front().earlier) return absl::OkStatus();
    LINKLOOP_TRY(Load(plans_.front()));
    Timeline timeline;
    Replay(log_, plans_.front(), timeline).Advance();
    return destinations_.front().earlier->CheckEvents(plans_.front(), timeline.steps);
  }

  absl::StatusOr<Results> Run() {
    LINKLOOP_TRY(Check());
    absl::StatusOr<Results> results = RunStudies();
    if (results.ok()) {
      LINKLOOP_TRY(replacement_.Succeed());
      return results;
    }
    return CanResumeAfter(results.status(), IsStream(scenario_.input()))
               ? replacement_.Pause(results.status())
               : replacement_.Fail(results.status());
  }

 private:
  bool several() const { return !studies_.front().name.empty(); }

  absl::StatusOr<Results> RunStudies() {
    ResultWriter results(root_);
    for (size_t index = 0; index < studies_.size(); ++index) {
      LINKLOOP_TRY(IsStream(scenario_.input())
                       ? FollowStream(plans_[index], destinations_[index], options_)
                       : Simulate(index));
      if (!options_.shard) LINKLOOP_TRY(results.Add(destinations_[index].folder));
    }
    return options_.shard ? Results() : results.Finish();
  }

  std::vector<RunFolder> Folders() const {
    std::vector<RunFolder> folders;
    folders.reserve(destinations_.size());
    for (const Destination& destination : destinations_) folders.push_back(destination.folder);
    return folders;
  }

  absl::Status CheckAvailable() const {
    const bool has_groups = std::ranges::any_of(studies_, [](const Study& study) {
      return study.scenario.input().has_generate() || !study.scenario.input().groups().empty();
    });
    // A run that turns up while the log is read is not one to resume.
    const bool may_hold_run = options_.overwrite || resumes_;
    return root_.CheckAvailable(Folders(), has_groups, may_hold_run, FilesOf(scenario_));
  }

  absl::Status FindDestinations() {
    std::vector<RunFolder> folders;
    for (const auto& [name, scenario] : studies_) {
      folders.push_back(name.empty() ? root_ : root_.ForStudy(folders.size(), name));
      destinations_.push_back(
          {.folder = folders.back(),
           .study = name,
           .shard = options_.shard,
           .claim = [this] { return Claim(); },
           .note_begun = [this, begun = folders.size()] { return List(begun); }});
    }
    if (root_.IsRun() && std::filesystem::exists(root_.root() / FolderLock::kFile)) {
      LINKLOOP_ASSIGN(lock_, FolderLock::Take(root_.root()));
    }
    resumes_ = options_.resume && root_.IsRun();
    LINKLOOP_TRY(CheckAvailable());
    if (!resumes_) return absl::OkStatus();
    if (!std::ranges::equal(root_.Studies(), several() ? folders : std::vector<RunFolder>(), {},
                            &RunFolder::root, &RunFolder::root)) {
      return Invalid(
          "cannot resume the run in ", root_.root().string(),
          ": its scenario is another, with other sweeps or variants; choose another --out");
    }
    const EarlierRun* lender = nullptr;
    for (size_t index = 0; index < studies_.size(); ++index) {
      std::optional<EarlierRun>& earlier = destinations_[index].earlier;
      LINKLOOP_ASSIGN(earlier, EarlierRun::In(folders[index]));
      if (earlier) lender = &*earlier;
      if (lender != nullptr) lender->LendClock(studies_[index].scenario);
    }
    return absl::OkStatus();
  }

  absl::Status CheckStream() {
    if (several())
      return Invalid(
          "a stream can be read only once, so it cannot run several studies; save it as a file");
    if (options_.shard) return Invalid("a stream cannot be sharded; save it as a file");
    LINKLOOP_ASSIGN(plans_.emplace_back(), Plan::For(studies_.front().scenario));
    LINKLOOP_TRY(ToleranceOf(plans_.front()).status());
    return Lock();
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
      LINKLOOP_TRY(CheckOutliers(plan, log_.outliers));
      LINKLOOP_TRY(plan.Fit(log_.summary));
      LINKLOOP_TRY(FindBarredAccounts(log_, plan));
      LINKLOOP_TRY(UnitsThatFit(plan, log_.ids.size(), /*links=*/0).status());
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
    LINKLOOP_TRY(ReadFeatures(plan.scenario.input(), Strangers::kIgnore, log_));
    loaded_ = input;
    return absl::OkStatus();
  }

  absl::Status Lock() {
    if (lock_) return absl::OkStatus();
    LINKLOOP_ASSIGN(lock_, FolderLock::Take(root_.root()));
    return CheckAvailable();
  }

  absl::Status Claim() {
    if (std::exchange(claimed_, true)) return absl::OkStatus();
    LINKLOOP_TRY(Lock());
    const bool other_build = std::ranges::any_of(destinations_, [](const Destination& one) {
      return one.earlier && one.earlier->header().build() != kBuildId;
    });
    if (!resumes_ || other_build) LINKLOOP_TRY(replacement_.Begin());
    LINKLOOP_TRY(List(/*begun=*/0));
    return several() ? root_.WriteScenario(scenario_) : absl::OkStatus();
  }

  absl::Status List(size_t begun) const {
    return several() ? root_.List(Folders(), begun) : absl::OkStatus();
  }

  absl::Status Simulate(size_t index) {
    const Plan& plan = plans_[index];
    LINKLOOP_TRY(Load(plan));
    if (log_.summary.events() != plan.input.events()) {
      return Invalid(NameOfLog(plan.scenario.input()),
                     " changed during the run; run on a copy of it");
    }
    Timeline timeline;
    Replay(log_, plan, timeline).Advance();
    if (index + 1 == plans_.size()) log_.events = std::vector<Event>();
    StudyOptions options = options_;
    options.on_progress = [&](double done) {
      options_.on_progress((static_cast<double>(index) + done) /
                           static_cast<double>(plans_.size()));
    };
    Simulation simulation(plan, log_, timeline, destinations_[index], options);
    const absl::Status status = simulation.Advance();
    return status.ok() ? status : simulation.Stop(status);
  }

  const proto::Scenario& scenario_;
  const StudyOptions& options_;
  RunFolder root_;
  Replacement replacement_;
  std::optional<FolderLock> lock_;
  bool resumes_ = false;
  bool claimed_ = false;

  // By study.
  std::vector<Study> studies_;
  std::vector<Destination> destinations_;
  std::vector<Plan> plans_;

  EventLog log_;
  std::optional<std::pair<std::string, TextUse>> loaded_;  // The input that it came from.
};

}  // namespace

absl::StatusOr<Results> RunStudy(const proto::Scenario& scenario, const StudyOptions& options) {
  return WithThreads(options.threads, [&] { return Runner(scenario, options).Run(); });
}

absl::Status CheckStudy(const proto::Scenario& scenario, const StudyOptions& options) {
  return WithThreads(options.threads, [&] {
    Runner runner(scenario, options);
    LINKLOOP_TRY(runner.Check());
    return runner.CheckEvents();
  });
}

}  // namespace linkloop
