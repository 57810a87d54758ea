#include "sim/scenario/clock.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "core/status.h"
#include "sim/places.h"

namespace linkloop {
namespace {

absl::StatusOr<Duration> ParsePositive(const proto::Scenario& scenario, absl::string_view field,
                                       const std::string& text) {
  const std::string name = Named(scenario, field);
  LINKLOOP_ASSIGN(const Duration duration, ParseDuration(name, text));
  if (duration == 0) return Invalid(name, " is ", text, "; it must be more than 0");
  return duration;
}

absl::StatusOr<int64_t> StepsBeyond(const proto::Scenario& scenario, Duration step,
                                    int64_t within) {
  if (const std::optional<double> share = ParseShare(scenario.horizon())) {
    return static_cast<int64_t>(std::ceil(*share * static_cast<double>(within)));
  }
  LINKLOOP_ASSIGN(const Duration horizon,
                  ParseDuration(Named(scenario, "horizon"), scenario.horizon()));
  return (horizon + step - 1) / step;
}

}  // namespace

absl::StatusOr<Clock> Clock::For(const proto::Scenario& scenario) {
  Clock clock;
  if (scenario.has_warmup()) {
    LINKLOOP_ASSIGN(clock.warmup, ParseDuration(Named(scenario, "warmup"), scenario.warmup()));
  }
  if (scenario.has_step()) {
    LINKLOOP_ASSIGN(clock.step, ParsePositive(scenario, "step", scenario.step()));
  }
  if (scenario.has_every()) {
    LINKLOOP_ASSIGN(clock.every, ParsePositive(scenario, "every", scenario.every()));
  }
  if (clock.step > 0 && clock.every % clock.step != 0) {
    return Invalid(Named(scenario, "every"), " is ", scenario.every(),
                   "; it must be a multiple of the step, ", scenario.step());
  }
  if (scenario.link_lifetime() != "forever") {
    LINKLOOP_ASSIGN(clock.lifetime,
                    ParsePositive(scenario, "link_lifetime", scenario.link_lifetime()));
  }
  LINKLOOP_ASSIGN(const int64_t beyond, StepsBeyond(scenario, kSecond, 1));
  clock.goes_on = beyond > 0;
  return clock;
}

absl::Status Clock::Fit(Time first, Time last, proto::Scenario& scenario) {
  const Duration span = last - first;
  origin = first;
  last_event = last;
  open = false;
  if (!scenario.has_warmup()) warmup = span < 10 * kSecond ? 0 : RoundDuration(span / 10);
  if (warmup > span) {
    return Invalid(Named(scenario, "warmup"), " is ", scenario.warmup(),
                   ", which is longer than the log (about ", DescribeDuration(span),
                   ") and leaves nothing to simulate; shorten it");
  }
  if (!scenario.has_step()) {
    // In a step longer than the lifetime, accepted links would lapse before they were measured.
    step = RoundDuration(std::min((span - warmup) / 100, lifetime.value_or(span) / 2),
                         scenario.has_every() ? std::optional(every) : std::nullopt);
  }
  if (!scenario.has_every()) every = step;
  if (!scenario.has_warmup()) scenario.set_warmup(FormatDuration(warmup));
  if (!scenario.has_step()) scenario.set_step(FormatDuration(step));
  if (!scenario.has_every()) scenario.set_every(scenario.step());

  const int64_t within = (span - warmup) / step + 1;
  if (within > kMostSteps) {
    return Invalid(PlaceOf(scenario, "step"), "a step of ", scenario.step(), " cuts the log's ",
                   DescribeDuration(span), " into ", within, " steps; the limit is ", kMostSteps,
                   ", so give a longer --step");
  }
  LINKLOOP_ASSIGN(const int64_t beyond, StepsBeyond(scenario, step, within));
  if (within + beyond > kMostSteps || beyond > 300 * kYear / step) {
    return Invalid(Named(scenario, "horizon"), " is ", scenario.horizon(), ", which makes ",
                   within + beyond, " steps; the limits are ", kMostSteps, " steps and 300 years");
  }
  if (ParseShare(scenario.horizon())) scenario.set_horizon(FormatDuration(beyond * step));
  log_steps = static_cast<uint32_t>(within + 1);
  steps = static_cast<uint32_t>(log_steps + beyond);
  return absl::OkStatus();
}

void Clock::Open(Time first, uint32_t most_steps) {
  origin = first;
  last_event = kEndOfTime;
  if (every == 0) every = step;
  log_steps = steps =
      static_cast<uint32_t>(std::min<int64_t>(most_steps, 2 + (kLatest - end(0)) / step));
  open = true;
}

int64_t Clock::StepFrom(Time time) const {
  return 1 + (std::max<Duration>(time - end(0), 0) + step - 1) / step;
}

std::optional<double> ParseShare(absl::string_view text) {
  double percent = 0;
  if (!absl::ConsumeSuffix(&text, "%") || !absl::SimpleAtod(text, &percent)) return std::nullopt;
  return percent >= 0 && percent <= 1e9 ? std::optional(percent / 100) : std::nullopt;
}

}  // namespace linkloop
