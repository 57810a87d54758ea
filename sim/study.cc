#include "sim/study.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "core/status.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/task_arena.h"
#include "sim/engine/arm.h"
#include "sim/engine/timeline.h"
#include "sim/input/read_log.h"
#include "sim/output/journal.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace.h"
#include "sim/scenario/plan.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {
namespace {

// Runs every arm and replicate over the same steps, into one trace.
class Simulation {
 public:
  Simulation(const Plan& plan, const std::vector<Step>& steps, const RunFolder& folder,
             MessageWriter& trace, const StudyOptions& options)
      : plan_(plan), steps_(steps), folder_(folder), trace_(trace), options_(options) {
    for (const Step& step : steps) total_work_ += units() * Work(step);
  }

  // At most one unit a thread is in memory. Threads without one help with the tasks of the others.
  absl::Status Run() {
    const auto workers = std::min<uint32_t>(units(), tbb::this_task_arena::max_concurrency());
    const auto arms = static_cast<uint32_t>(plan_.predictors.size());
    std::atomic<uint32_t> next = 0;
    tbb::parallel_for(uint32_t{0}, workers, [&](uint32_t) {
      for (uint32_t unit = next++; unit < units(); unit = next++) {
        // Controls are quickest, so they go last. Isolation keeps a thread that waits within one
        // unit from starting on another.
        const uint32_t arm = (unit / plan_.scenario.replicates() + 1) % arms;
        const absl::Status status = tbb::this_task_arena::isolate(
            [&] { return RunUnit(arm, unit % plan_.scenario.replicates()); });
        const std::scoped_lock lock(mutex_);
        status_.Update(status);
        if (!status_.ok()) return;
      }
    });
    return status_;
  }

 private:
  static double Work(const Step& step) {
    return static_cast<double>(10 + step.made.size() + step.lapsed.size() + step.active.size());
  }

  uint32_t units() const { return plan_.predictors.size() * plan_.scenario.replicates(); }

  absl::Status RunUnit(uint32_t index, uint32_t replicate) {
    LINKLOOP_ASSIGN(JournalWriter journal,
                    JournalWriter::Create(folder_.journal(index, replicate)));
    Arm arm(plan_, index, replicate);
    for (const Step& step : steps_) {
      const Outcome outcome = arm.Advance(step);
      journal.AddLinks(outcome.accepted, outcome.ended);
      journal.AddMoves(arm.network().communities().moved(), arm.network().communities().labels());
      if (plan_.scenario.keep_lists()) journal.AddLists(outcome.round.suggestions);
      LINKLOOP_TRY(journal.CloseStep());

      const std::scoped_lock lock(mutex_);
      LINKLOOP_TRY(status_);
      trace_.Write(outcome.record);
      LINKLOOP_TRY(trace_.Flush());
      work_done_ += Work(step);
      options_.on_progress(work_done_ / total_work_);
    }
    return absl::OkStatus();
  }

  const Plan& plan_;
  const std::vector<Step>& steps_;
  const RunFolder& folder_;
  MessageWriter& trace_;
  const StudyOptions& options_;
  double total_work_ = 0;

  std::mutex mutex_;  // For the trace and the two below.
  absl::Status status_;
  double work_done_ = 0;
};

absl::Status WriteOrganicJournal(const UserIds& ids, const std::vector<Step>& steps,
                                 const RunFolder& folder) {
  LINKLOOP_ASSIGN(JournalWriter journal, JournalWriter::Create(folder.organic_journal()));
  UserId users = 0;
  for (const Step& step : steps) {
    journal.AddArrivals(ids, users, step.arrivals.size());
    users += step.arrivals.size();
    journal.AddLinks(step.made, step.lapsed);
    LINKLOOP_TRY(journal.CloseStep());
  }
  return absl::OkStatus();
}

absl::StatusOr<Summary> Run(const proto::Scenario& scenario, const StudyOptions& options) {
  LINKLOOP_ASSIGN(Plan plan, Plan::For(scenario));
  const RunFolder folder(options.out);
  LINKLOOP_TRY(folder.CheckAvailable(options.overwrite, scenario.input().events()));
  LINKLOOP_ASSIGN(EventLog log, ReadLog(scenario.input()));
  LINKLOOP_TRY(plan.SetClock(log.summary.first_time(), log.summary.last_time()));
  plan.scenario.mutable_input()->set_events(
      std::filesystem::absolute(scenario.input().events()).string());

  proto::Header header;
  header.set_format_version(kFormatVersion);
  header.set_program_version(LINKLOOP_VERSION);
  *header.mutable_scenario() = plan.scenario;
  *header.mutable_input() = log.summary;
  header.set_steps(plan.clock.steps);
  LINKLOOP_ASSIGN(MessageWriter writer, folder.Claim(options.overwrite));
  writer.Write(header);
  LINKLOOP_TRY(writer.Flush());
  LINKLOOP_TRY(WriteFile(folder.scenario(), FormatScenario(plan.scenario)));
  options.on_start(header);

  const std::vector<Step> steps = CutIntoSteps(log, plan);
  log.events = std::vector<Event>();
  LINKLOOP_TRY(WriteOrganicJournal(log.ids, steps, folder));
  LINKLOOP_TRY(Simulation(plan, steps, folder, writer, options).Run());

  LINKLOOP_ASSIGN(const Trace trace, ReadTrace(folder.trace()));
  LINKLOOP_TRY(WriteTraceCsv(trace, folder.trace_csv()));
  Summary summary = Summarise(trace);
  LINKLOOP_TRY(WriteSummaryCsv(summary, folder.summary_csv()));
  return summary;
}

}  // namespace

absl::StatusOr<Summary> RunStudy(const proto::Scenario& scenario, const StudyOptions& options) {
  const int threads = options.threads > 0 ? options.threads : tbb::info::default_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] { return Run(scenario, options); });
}

}  // namespace linkloop
