#include "sim/scenario/schedule.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/spelling.h"
#include "core/status.h"
#include "sim/places.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

absl::Status CheckOutright(const proto::Arm& options) {
  if (options.acceptance() != proto::Arm::outright) return absl::OkStatus();
  for (const auto& [field, is_set] : {std::pair("budget", options.has_budget()),
                                      {"dose", options.has_dose()},
                                      {"popular_bias", options.popular_bias() > 0},
                                      {"group_bias", options.group_bias() > 0},
                                      {"contact_bias", options.contact_bias() > 0}}) {
    if (!is_set) continue;
    return Invalid(Named(options, field), " is set, but acceptance is outright, which takes ",
                   "every entry; drop one of the two");
  }
  return absl::OkStatus();
}

absl::Status CheckWindow(const proto::Window& window) {
  const proto::Arm& change = window.change();
  if (!window.has_state() && !window.has_change()) {
    return Invalid(PlaceOf(window), "window needs state: on, state: off or change { }");
  }
  if (!window.has_from() && !window.has_until()) {
    return Invalid(PlaceOf(window), "window needs from or until, or both");
  }
  if (window.state() == proto::Window::off && window.has_change()) {
    return Invalid(Named(window, "change"), " is set, but the window is off; drop one of the two");
  }
  if (change.has_name() || !change.window().empty() || !change.sweep().empty()) {
    return Invalid(Named(window, "change"), " takes a predictor and options alone");
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> StepOf(const Clock& clock, const std::string& name, std::string& bound) {
  if (const std::optional<double> share = ParseShare(bound); share && *share <= 1) {
    bound = FormatDuration(std::llround(*share * (clock.steps - 1)) * clock.step);
  }
  if (const std::optional<Time> date = ParseDate(bound)) return clock.StepFrom(*date);
  const absl::StatusOr<Duration> offset = ParseDuration(name, bound);
  if (offset.ok()) return clock.StepFrom(clock.end(0) + *offset);
  return Invalid(name, " is ", Quoted(bound), "; write a date such as 2021-03-11, a duration ",
                 "after the warm-up such as 7d, or a share of the steps from 0% to 100%");
}

}  // namespace

absl::StatusOr<Policy> Policy::For(proto::Arm options, const proto::Arm& change) {
  CopyArmOptions(change, options);
  if (change.has_predictor()) {
    options.set_predictor(change.predictor());
    SetPlace(options, "predictor", PlaceOf(change, "predictor"));
  }
  LINKLOOP_TRY(CheckOptions(*proto::Arm::descriptor(), options));
  if (options.has_budget() && options.has_dose())
    return Invalid(Named(options, "dose"), " is set, and so is a budget; drop one of the two");
  LINKLOOP_TRY(CheckOutright(options));
  LINKLOOP_TRY(CheckAccept(change, options));
  Policy policy;
  if (options.has_predictor() && options.predictor() != "none") {
    absl::StatusOr<PredictorSpec> spec = PredictorSpec::Parse(options.predictor());
    LINKLOOP_TRY(linkloop::At(PlaceOf(options, "predictor"), spec.status()));
    policy.predictor = *std::move(spec);
    options.set_predictor(policy.predictor->ToString());
  }
  LINKLOOP_ASSIGN(policy.cooldown, ParseDuration(Named(options, "cooldown"), options.cooldown()));
  policy.options = std::move(options);
  return policy;
}

absl::StatusOr<Schedule> Schedule::For(const proto::Scenario& scenario, proto::Arm& arm) {
  proto::Arm inherited;
  CopyArmOptions(scenario, inherited);
  LINKLOOP_ASSIGN(const Policy usual, Policy::For(inherited, arm));
  if (usual.predictor) arm.set_predictor(usual.options.predictor());
  Schedule schedule = {.policies = {usual}, .spans = {}};
  for (const proto::Window& window : WindowsOf(scenario, arm)) {
    LINKLOOP_TRY(CheckWindow(window));
    LINKLOOP_ASSIGN(Policy policy, Policy::For(usual.options, window.change()));
    if (window.state() == proto::Window::off || !arm.has_predictor()) policy.predictor.reset();
    if (window.has_state() && window.state() == proto::Window::on) {
      schedule.policies.front().predictor.reset();
    }
    schedule.policies.push_back(std::move(policy));
  }
  return schedule;
}

absl::Status Schedule::Fit(const Clock& clock,
                           google::protobuf::RepeatedPtrField<proto::Window>& windows) {
  for (const Policy& policy : policies) {
    if (policy.cooldown == 0 || policy.cooldown >= clock.every) continue;
    return Invalid(Named(policy.options, "cooldown"), " is ", policy.options.cooldown(),
                   ", but rounds are ", FormatDuration(clock.every),
                   " apart, so it would keep nobody off a list; lengthen it, or shorten --every");
  }
  spans.clear();
  for (proto::Window& window : windows) {
    int64_t first = 1;
    int64_t end = clock.steps;
    if (window.has_from()) {
      LINKLOOP_ASSIGN(first, StepOf(clock, Named(window, "from"), *window.mutable_from()));
    }
    if (window.has_until()) {
      LINKLOOP_ASSIGN(end, StepOf(clock, Named(window, "until"), *window.mutable_until()));
    }
    // Each bound moves on to the next round, since the policy matters only there.
    const auto round_from = [&](int64_t step) {
      const int64_t gap = clock.every / clock.step;
      return static_cast<uint32_t>(
          std::min<int64_t>(1 + (step - 1 + gap - 1) / gap * gap, clock.steps));
    };
    const Span span = {round_from(first), round_from(end)};
    if (span.first >= span.end) {
      return Invalid(PlaceOf(window), "window holds no round; from must come before until, and ",
                     "rounds fall every ", FormatDuration(clock.every), " from ",
                     FormatTime(clock.end(0)), " to ", FormatTime(clock.start(clock.steps - 1)));
    }
    for (const Span other : spans) {
      if (span.first >= other.end || other.first >= span.end) continue;
      return Invalid(PlaceOf(window), "window overlaps an earlier one; change its from or until");
    }
    spans.push_back(span);
  }
  return absl::OkStatus();
}

bool Schedule::NeedsText() const {
  return std::ranges::any_of(policies, [](const Policy& policy) {
    return policy.predictor && policy.predictor->kind->needs_text;
  });
}

size_t Schedule::IndexAt(uint32_t step) const {
  for (size_t i = 0; i < spans.size(); ++i) {
    if (spans[i].first <= step && step < spans[i].end) return i + 1;
  }
  return 0;
}

}  // namespace linkloop
