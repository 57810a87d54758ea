#include "sim/run/stream.h"

#include <algorithm>

#include "core/status.h"
#include "sim/input/read_log.h"
#include "sim/places.h"
#include "sim/run/roster.h"
#include "sim/scenario/options.h"

namespace linkloop {

absl::StatusOr<Duration> ToleranceOf(const Plan& plan) {
  const proto::Scenario& scenario = plan.scenario;
  if (!scenario.has_step() || !scenario.has_warmup()) {
    return Invalid("a stream's length is not known, so --events - needs both --step and --warmup");
  }

  for (const proto::Arm& arm : scenario.arm()) {
    for (const proto::Window& window : WindowsOf(scenario, arm)) {
      if (!ParseShare(window.from()) && !ParseShare(window.until())) continue;
      return Invalid(
          PlaceOf(window),
          "a stream's length is not known, so a window needs dates or durations, not shares");
    }
  }
  if (!scenario.input().has_late()) return std::min(plan.clock.step / 10, kMinute);
  return ParseDuration(Named(scenario.input(), "late"), scenario.input().late());
}

absl::Status FollowStream(Plan plan, const Destination& destination, const StudyOptions& options) {
  LINKLOOP_ASSIGN(const Duration tolerance, ToleranceOf(plan));
  EventLog log;
  Timeline timeline;
  Roster roster(log, plan);
  std::optional<Replay> replay;
  Simulation simulation(plan, log, timeline, destination, options);

  const auto advance = [&](Time until) {
    if (!replay) {
      LINKLOOP_TRY(destination.CheckEarlierScenario(plan));
      replay.emplace(log, plan, timeline);
    }
    replay->Advance(until);
    return simulation.Advance();
  };
  const auto take = [&](Time until) {
    LINKLOOP_TRY(roster.Admit());
    if (!replay) LINKLOOP_TRY(plan.Open(log.summary));
    plan.input = log.summary;
    if (until >= plan.clock.end(plan.clock.steps - 1)) {
      return Invalid("the stream has reached ", FormatTime(until), ", past the limit of ",
                     plan.clock.steps - 1, " steps; lengthen --step, or end it with --until");
    }
    return advance(until);
  };
  const auto run = [&] {
    LINKLOOP_TRY(FollowLog(plan.scenario.input(), plan.text,
                           {plan.clock.warmup, plan.clock.step, tolerance, take}, log));
    LINKLOOP_TRY(roster.Admit());
    LINKLOOP_TRY(roster.Finish());
    LINKLOOP_TRY(replay ? plan.Close(log.summary) : plan.Fit(log.summary));
    return advance(kEndOfTime);
  };
  const absl::Status status = run();
  return status.ok() ? status : simulation.Stop(status);
}

}  // namespace linkloop
