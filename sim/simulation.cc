#include "sim/simulation.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/status.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/task_arena.h"
#include "sim/engine/arm.h"
#include "sim/output/journal.h"

namespace linkloop {
namespace {

class Simulation {
 public:
  Simulation(const Plan& plan, const Timeline& timeline, const EventLog& log,
             const RunFolder& folder, MessageWriter& trace, OnProgress on_progress)
      : plan_(plan),
        timeline_(timeline),
        log_(log),
        folder_(folder),
        trace_(trace),
        on_progress_(on_progress) {
    for (const Step& step : timeline.steps) total_work_ += units() * Work(step);
  }

  // At most one unit a thread is in memory. Threads without one help with the tasks of the others.
  absl::Status Run() {
    const auto workers = std::min<uint32_t>(units(), tbb::this_task_arena::max_concurrency());
    const auto arms = static_cast<uint32_t>(plan_.schedules.size());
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
  double Work(const Step& step) const {
    if (step.index >= plan_.clock.log_steps) return 10 + 2 * timeline_.activity.mean();
    return static_cast<double>(10 + step.made.size() + step.lapsed.size() + step.active.size());
  }

  uint32_t units() const { return plan_.schedules.size() * plan_.scenario.replicates(); }

  absl::Status RunUnit(uint32_t index, uint32_t replicate) {
    LINKLOOP_ASSIGN(JournalWriter journal,
                    JournalWriter::Create(folder_.journal(index, replicate)));
    Arm arm(plan_, timeline_, log_, index, replicate);
    for (const Step& step : timeline_.steps) {
      LINKLOOP_ASSIGN(const Outcome outcome, arm.Advance(step));
      journal.AddChanges(outcome.changes);
      journal.AddMoves(arm.network().communities().moved(), arm.network().communities().labels());
      if (plan_.scenario.keep_lists()) journal.AddLists(outcome.round.suggestions);
      LINKLOOP_TRY(journal.CloseStep());

      const std::scoped_lock lock(mutex_);
      LINKLOOP_TRY(status_);
      trace_.Write(outcome.record);
      LINKLOOP_TRY(trace_.Flush());
      work_done_ += Work(step);
      on_progress_(work_done_ / total_work_);
    }
    return absl::OkStatus();
  }

  const Plan& plan_;
  const Timeline& timeline_;
  const EventLog& log_;
  const RunFolder& folder_;
  MessageWriter& trace_;
  OnProgress on_progress_;
  double total_work_ = 0;

  std::mutex mutex_;  // For the trace and the two below.
  absl::Status status_;
  double work_done_ = 0;
};

}  // namespace

absl::Status Simulate(const Plan& plan, const EventLog& log, const Timeline& timeline,
                      const RunFolder& folder, MessageWriter& trace, OnProgress on_progress) {
  LINKLOOP_ASSIGN(JournalWriter journal, JournalWriter::Create(folder.organic_journal()));
  for (const Step& step : timeline.steps) {
    journal.AddStep(log, step);
    LINKLOOP_TRY(journal.CloseStep());
  }
  return Simulation(plan, timeline, log, folder, trace, on_progress).Run();
}

}  // namespace linkloop
