#include "sim/scenario/plan.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

constexpr int64_t kMostSteps = 1'000'000;
constexpr int64_t kMostRows = 10'000'000;

absl::StatusOr<Duration> ParsePositive(absl::string_view flag, const std::string& text) {
  LINKLOOP_ASSIGN(const Duration duration, ParseDuration(flag, text));
  if (duration == 0) return Invalid(flag, " is ", text, "; it must be more than 0");
  return duration;
}

absl::Status ReadDurations(Plan& plan) {
  const proto::Scenario& scenario = plan.scenario;
  Clock& clock = plan.clock;
  if (scenario.has_warmup()) {
    LINKLOOP_ASSIGN(clock.warmup, ParseDuration("--warmup", scenario.warmup()));
  }
  if (scenario.has_step()) {
    LINKLOOP_ASSIGN(clock.step, ParsePositive("--step", scenario.step()));
  }
  if (scenario.has_every()) {
    LINKLOOP_ASSIGN(clock.every, ParsePositive("--every", scenario.every()));
  }
  if (clock.step > 0 && clock.every % clock.step != 0) {
    return Invalid("--every is ", scenario.every(), "; it must be a multiple of the step, ",
                   scenario.step());
  }
  if (scenario.link_lifetime() != "forever") {
    LINKLOOP_ASSIGN(plan.lifetime, ParsePositive("--link-lifetime", scenario.link_lifetime()));
  }
  return absl::OkStatus();
}

absl::Status ReadArms(Plan& plan) {
  if (plan.scenario.arm().empty()) SetPredictors(kDefaultPredictors, plan.scenario);
  const auto written = std::exchange(*plan.scenario.mutable_arm(), {});
  plan.scenario.add_arm()->set_name("control");
  plan.predictors.emplace_back();
  absl::flat_hash_set<std::string> names;
  for (const proto::Arm& arm : written) {
    if (arm.name() == "control") {
      if (!arm.has_predictor()) continue;
      return Invalid("the arm \"control\" cannot have a predictor; give this arm another name");
    }
    if (!arm.has_predictor()) return Invalid("the arm ", Quoted(arm.name()), " needs a predictor");
    LINKLOOP_ASSIGN(const PredictorSpec spec, PredictorSpec::Parse(arm.predictor()));
    const std::string& name = arm.name().empty() ? arm.predictor() : arm.name();
    if (!names.insert(name).second) {
      return Invalid("two arms are called ", Quoted(name), "; drop or rename one");
    }
    proto::Arm& settled = *plan.scenario.add_arm();
    settled.set_name(name);
    settled.set_predictor(spec.ToString());
    plan.predictors.emplace_back(spec);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Plan> Plan::For(proto::Scenario scenario) {
  Plan plan;
  plan.scenario = std::move(scenario);
  LINKLOOP_TRY(CompleteOptions(plan.scenario));
  LINKLOOP_TRY(ReadDurations(plan));
  LINKLOOP_TRY(ReadArms(plan));
  const std::string& sources = plan.scenario.distance_sources();
  if (sources == "all") {
    plan.distance_sources = kMaxUsers;
  } else if (!absl::SimpleAtoi(sources, &plan.distance_sources) || plan.distance_sources < 2) {
    return Invalid("--distance-sources is ", Quoted(sources), "; it must be at least 2, or all");
  }
  return plan;
}

absl::Status Plan::SetClock(Time first, Time last) {
  const Duration span = last - first;
  clock.origin = first;
  if (!scenario.has_warmup()) clock.warmup = span < 10 * kSecond ? 0 : RoundDuration(span / 10);
  if (clock.warmup > span) {
    return Invalid("--warmup is ", scenario.warmup(), ", which is longer than the log (about ",
                   DescribeDuration(span), ") and leaves nothing to simulate; shorten it");
  }
  if (!scenario.has_step()) {
    // In a step longer than the lifetime, accepted links would lapse before they were measured.
    clock.step = RoundDuration(std::min((span - clock.warmup) / 100, lifetime.value_or(span) / 2),
                               scenario.has_every() ? std::optional(clock.every) : std::nullopt);
  }
  if (!scenario.has_every()) clock.every = clock.step;
  if (!scenario.has_warmup()) scenario.set_warmup(FormatDuration(clock.warmup));
  if (!scenario.has_step()) scenario.set_step(FormatDuration(clock.step));
  if (!scenario.has_every()) scenario.set_every(scenario.step());

  const int64_t after_warmup = (span - clock.warmup) / clock.step + 1;
  if (after_warmup > kMostSteps) {
    return Invalid("a step of ", scenario.step(), " cuts the log's ", DescribeDuration(span),
                   " into ", after_warmup, " steps; the limit is ", kMostSteps,
                   ", so give a longer --step");
  }
  clock.steps = static_cast<uint32_t>(after_warmup + 1);
  const int64_t rows = int64_t{clock.steps} * scenario.arm_size() * scenario.replicates();
  if (rows > kMostRows) {
    return Invalid("arms x replicates x steps is ", rows, "; the limit is ", kMostRows,
                   ", so lengthen --step or lower --replicates");
  }
  return absl::OkStatus();
}

}  // namespace linkloop
