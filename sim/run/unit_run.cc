#include "sim/run/unit_run.h"

#include "absl/time/clock.h"
#include "core/status.h"
#include "sim/output/journal.h"
#include "sim/run/checkpoint.h"

namespace linkloop {
namespace {

// A shorter run is not worth waiting for the disk.
constexpr absl::Duration kWorthSyncing = absl::Seconds(20);

}  // namespace

absl::Status UnitRun::Load() {
  arm_ = std::make_unique<Arm>(setting_.plan, setting_.timeline, setting_.log, start_.unit.arm,
                               start_.unit.replicate);
  saved_at_ = absl::Now();
  if (start_.step == 0) return absl::OkStatus();
  return RestoreCheckpoint(start_.checkpoint,
                           [&](State& state) { arm_->Keep(state, start_.step); });
}

absl::Status UnitRun::Advance(absl::FunctionRef<absl::Status(const Step&)> after) {
  const Plan& plan = setting_.plan;
  const std::span<const Step> steps = setting_.timeline.steps;
  if (start_.step > steps.back().index) return absl::OkStatus();
  if (arm_ == nullptr) LINKLOOP_TRY(Load());
  const auto [arm, replicate] = start_.unit;
  LINKLOOP_ASSIGN(OutputFile file, OutputFile::Extend(setting_.folder.journal(arm, replicate)));
  JournalWriter journal(file, JournalOwner(setting_.run_id, start_.unit), start_.step);
  for (const Step& step : steps.subspan(start_.step - steps.front().index)) {
    // The log's last step may yet get more events. The run would then go on from before it.
    if (step.index + 1 == plan.clock.log_steps ||
        absl::Now() - saved_at_ >= setting_.checkpoint_every)
      LINKLOOP_TRY(Save());
    // One that fails within a step cannot be saved.
    std::unique_ptr<Arm> working = std::move(arm_);
    LINKLOOP_ASSIGN(Outcome outcome, working->Advance(step));
    const Communities& communities = working->network().communities();
    journal.AddChanges(outcome.changes);
    journal.AddMoves(communities.moved(), communities.labels());
    if (plan.scenario.keep_lists()) journal.AddLists(outcome.round.suggestions);
    journal.CloseStep(step.events_hash);
    LINKLOOP_TRY(file.Flush());
    if (plan.clock.open && arm == 0 && replicate == 0) *outcome.record.mutable_input() = plan.input;
    LINKLOOP_TRY(setting_.record.Add(outcome.record));

    start_.step = step.index + 1;
    events_hash_ = step.events_hash;
    if (start_.step < plan.clock.steps) arm_ = std::move(working);
    LINKLOOP_TRY(after(step));
  }
  return file.Close();
}

absl::Status UnitRun::Save() {
  if (arm_ == nullptr || saved_ == start_.step) return absl::OkStatus();
  const auto [arm, replicate] = start_.unit;
  const bool sync = absl::Now() - setting_.began > kWorthSyncing;
  if (sync) {
    LINKLOOP_ASSIGN(OutputFile journal,
                    OutputFile::Extend(setting_.folder.journal(arm, replicate)));
    LINKLOOP_TRY(journal.Sync());
    LINKLOOP_TRY(setting_.record.Sync());
  }
  proto::Checkpoint head;
  head.set_format_version(kFormatVersion);
  head.set_arm(arm);
  head.set_replicate(replicate);
  head.set_step(start_.step - 1);
  head.set_events_hash(events_hash_);
  head.set_scenario_hash(setting_.scenario_hash);
  const bool closed = start_.step < setting_.plan.clock.log_steps;
  LINKLOOP_TRY(SaveCheckpoint(setting_.folder.checkpoint(arm, replicate, closed), head, sync,
                              [&](State& state) { arm_->Keep(state, start_.step); }));
  saved_ = start_.step;
  saved_at_ = absl::Now();
  return absl::OkStatus();
}

}  // namespace linkloop
