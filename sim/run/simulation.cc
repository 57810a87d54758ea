#include "sim/run/simulation.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "absl/algorithm/container.h"
#include "absl/cleanup/cleanup.h"
#include "core/predict/factor/dense.h"
#include "core/status.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/task_arena.h"
#include "sim/output/output_file.h"
#include "sim/run/build_id.h"
#include "sim/run/footprint.h"
#include "sim/run/same_scenario.h"
#include "sim/stop.h"

namespace linkloop {

bool CanResumeAfter(const absl::Status& cause, bool in_stream) {
  return absl::IsCancelled(cause) || IsWriteFailure(cause) || in_stream;
}

proto::Header Destination::HeaderOf(const Plan& plan) const {
  proto::Header header = plan.MakeHeader();
  header.set_format_version(kFormatVersion);
  header.set_program_version(LINKLOOP_VERSION);
  header.set_build(kBuildId);
  if (earlier && earlier->header().has_study()) header.set_study(earlier->header().study());
  if (!study.empty()) header.set_study(study);
  if (shard) *header.mutable_shard() = *shard;
  return header;
}

Simulation::Simulation(const Plan& plan, const EventLog& log, Timeline& timeline,
                       const Destination& destination, StudyOptions options)
    : plan_(plan),
      timeline_(timeline),
      destination_(destination),
      options_(std::move(options)),
      record_(destination.folder),
      setting_{plan,     log,
               timeline, destination.folder,
               record_,  absl::Microseconds(options_.checkpoint_every)} {}

proto::Header Simulation::MakeHeader() const {
  proto::Header header = destination_.HeaderOf(plan_);
  *header.mutable_processor() = processors_;
  header.set_run_id(setting_.run_id);
  if (!plan_.clock.open)
    header.mutable_events_hash()->Add(events_hashes_.begin(),
                                      events_hashes_.begin() + plan_.clock.log_steps);
  return header;
}

absl::Status Simulation::Advance() {
  const std::vector<Step>& steps = timeline_.steps;
  if (steps.empty()) return absl::OkStatus();
  for (const Step& step : std::span(steps).subspan(events_hashes_.size() - steps.front().index))
    events_hashes_.push_back(step.events_hash);
  if (!begun_) {
    LINKLOOP_TRY(Begin());
    if (!begun_) return absl::OkStatus();
  } else if (!plan_.clock.open) {
    LINKLOOP_TRY(EndStream());
  }
  LINKLOOP_TRY(record_.AddOrganic(setting_.log, steps, setting_.run_id));
  LINKLOOP_TRY(RunUnits());
  if (plan_.clock.open) options_.on_closed(steps.back().index, plan_.clock.end(steps.back().index));
  timeline_.steps.clear();
  return absl::OkStatus();
}

absl::Status Simulation::Begin() {
  const std::vector<Step>& steps = timeline_.steps;
  setting_.scenario_hash = HashOfScenario(plan_.MakeHeader().scenario());
  setting_.run_id = HashText(absl::StrCat(kBuildId, " ", setting_.scenario_hash));
  proto::Header header = MakeHeader();
  std::vector<Start> starts;
  if (const std::optional<EarlierRun>& earlier = destination_.earlier) {
    LINKLOOP_TRY(earlier->CheckEvents(plan_, steps));
    if (plan_.clock.open && steps.size() < earlier->steps_to_see()) return absl::OkStatus();
    LINKLOOP_ASSIGN(starts, earlier->FindStarts(header));
    if (std::ranges::any_of(starts, &Start::step)) processors_ = earlier->header().processor();
  } else {
    for (const Unit unit : UnitsOf(header)) starts.push_back({unit});
  }
  const bool works =
      std::ranges::any_of(starts, [&](const Start& start) { return start.step < header.steps(); });
  if (works && !absl::c_linear_search(processors_, ProcessorKind()))
    *processors_.Add() = ProcessorKind();
  *header.mutable_processor() = processors_;

  size_t links = 0;
  for (const Step& step : steps) links += step.made.size();
  LINKLOOP_ASSIGN(most_at_once_, UnitsThatFit(plan_, steps.back().users, links,
                                              plan_.clock.open ? starts.size() : 1));
  LINKLOOP_TRY(destination_.claim());
  LINKLOOP_TRY(record_.Begin(header, starts));
  LINKLOOP_TRY(destination_.note_begun());
  uint64_t kept = 0;
  for (const Start& start : starts) {
    kept += start.step;
    units_.emplace_back(setting_, start);
  }
  options_.on_start(header, kept);
  begun_ = true;
  return absl::OkStatus();
}

absl::Status Simulation::EndStream() {
  std::vector<Start> positions;
  positions.reserve(units_.size());
  for (const UnitRun& unit : units_) positions.push_back(unit.position());
  return record_.Begin(MakeHeader(), positions);
}

double Simulation::Work(const Step& step) const {
  if (step.index >= plan_.clock.log_steps) return 10 + 2 * timeline_.activity.mean();
  return static_cast<double>(10 + step.made.size() + step.lapsed.size() + step.active.size());
}

// A thread works on one unit at a time. Threads without one help with the tasks of the others.
absl::Status Simulation::RunUnits() {
  std::vector<double> work_before(timeline_.steps.size() + 1);
  for (size_t i = 0; i < timeline_.steps.size(); ++i)
    work_before[i + 1] = work_before[i] + Work(timeline_.steps[i]);
  const double total = work_before.back() * static_cast<double>(units_.size());
  double done = 0;
  for (const UnitRun& unit : units_)
    done += work_before[unit.position().step - timeline_.steps.front().index];

  std::mutex mutex;
  absl::Status status;
  const auto note = [&](const absl::Status& outcome, double work) {
    const std::scoped_lock lock(mutex);
    status.Update(outcome);
    if (work > 0 && !plan_.clock.open) options_.on_progress((done += work) / total);
    status.Update(CheckStop());
    return status;
  };
  const size_t workers = std::min(
      {units_.size(), most_at_once_, static_cast<size_t>(tbb::this_task_arena::max_concurrency())});
  std::atomic<size_t> next = 0;
  tbb::parallel_for(size_t{0}, workers, [&](size_t) {
    // After an exception, the other workers stop too.
    absl::Cleanup on_exception = [&] { note(absl::AbortedError(""), 0).IgnoreError(); };
    absl::Status outcome;
    for (size_t unit = next++; note(outcome, 0).ok() && unit < units_.size(); unit = next++) {
      // Isolation keeps a thread that waits within one unit from starting on another.
      outcome = tbb::this_task_arena::isolate([&] {
        return units_[unit].Advance(
            [&](const Step& step) { return note(absl::OkStatus(), Work(step)); });
      });
    }
    std::move(on_exception).Cancel();
  });
  return status;
}

absl::Status Simulation::Stop(const absl::Status& cause) {
  if (!begun_) return cause;
  absl::Status saved;
  for (UnitRun& unit : units_) {
    if (saved.ok()) saved = unit.Save();
  }
  const bool stopped = absl::IsCancelled(cause);
  if (stopped && !saved.ok()) return saved;
  return CanResumeAfter(cause, plan_.clock.open)
             ? absl::Status(
                   cause.code(),
                   absl::StrCat(cause.message(),
                                ". The steps so far are stored, and --resume goes on from them"))
             : cause;
}

}  // namespace linkloop
