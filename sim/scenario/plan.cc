#include "sim/scenario/plan.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/spelling.h"
#include "core/status.h"
#include "proto/notes.pb.h"
#include "sim/input/outliers.h"
#include "sim/places.h"
#include "sim/scenario/options.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"

namespace linkloop {
namespace {

constexpr int64_t kMostCells = 500'000'000;

absl::Status ReadArms(Plan& plan) {
  const auto written = std::exchange(*plan.scenario.mutable_arm(), {});
  plan.scenario.add_arm()->set_name("control");
  std::set<std::string> names;
  for (const proto::Arm& arm : written) {
    if (arm.name() == "control") {
      if (!arm.has_predictor() && DescribeOptions(arm).empty() && arm.window().empty() &&
          arm.sweep().empty()) {
        continue;
      }
      return Invalid(PlaceOf(arm), "the arm \"control\" cannot have a predictor or options; ",
                     "give this arm another name");
    }
    if (!arm.has_predictor()) {
      return Invalid(PlaceOf(arm), "the arm ", Quoted(arm.name()),
                     " needs a predictor, or \"none\"");
    }
    if (!names.insert(arm.name()).second) {
      return Invalid(PlaceOf(arm), "two arms are called ", Quoted(arm.name()),
                     "; drop or rename one");
    }
    *plan.scenario.add_arm() = arm;
  }
  for (proto::Arm& arm : *plan.scenario.mutable_arm()) {
    LINKLOOP_ASSIGN(plan.schedules.emplace_back(), Schedule::For(plan.scenario, arm));
  }
  return At(PlaceOf(plan.scenario, "baseline"),
            FindArm(plan.scenario, plan.scenario.baseline()).status());
}

absl::Status ReadMetrics(Plan& plan) {
  std::vector<std::string> known;
  std::vector<std::string> usual;
  for (const Option* column : OptionsOf(*proto::Measures::descriptor())) {
    known.emplace_back(column->name());
    if (!column->options().GetExtension(proto::on_request)) usual.push_back(known.back());
  }
  const absl::StatusOr<Wanted> named = ParseMetrics(plan.scenario.metrics(), known);
  LINKLOOP_TRY(At(PlaceOf(plan.scenario, "metrics"), named.status()));
  plan.metrics = *named;
  plan.metrics.names.insert(plan.metrics.names.end(), usual.begin(), usual.end());
  if (plan.metrics.Any({"unexp", "ild"})) plan.text = TextUse::kIfThere;
  for (const Schedule& schedule : plan.schedules) {
    if (schedule.NeedsText()) plan.text = TextUse::kNeeded;
  }
  return absl::OkStatus();
}

bool Treats(const Schedule& schedule, double share) {
  return std::ranges::any_of(schedule.policies, [&](const Policy& policy) {
    return policy.predictor && policy.options.treated() == share;
  });
}

std::vector<Subset> SubsetsOf(const Plan& plan) {
  std::set<double> shares;
  for (const Schedule& schedule : plan.schedules) {
    for (const Policy& policy : schedule.policies) {
      const double share = policy.options.treated();
      if (policy.predictor && share > 0 && share < 1) shares.insert(share);
    }
  }
  std::vector<Subset> subsets;
  if (plan.scenario.cohort()) subsets.push_back({Subset::kCohort, 0});
  for (const double share : shares) {
    subsets.insert(subsets.end(), {{Subset::kTreated, share}, {Subset::kUntreated, share}});
  }
  return subsets;
}

void AddSubset(const Plan& plan, const Subset& subset, proto::Header::Subset& entry) {
  if (subset.kind == Subset::kCohort) {
    entry.set_name("cohort");
    entry.set_title("the starting cohort");
  } else {
    const bool treated = subset.kind == Subset::kTreated;
    const char* const word = treated ? "treated" : "untreated";
    entry.set_name(absl::StrFormat("%s@%.15g", word, subset.treated));
    entry.set_title(absl::StrFormat("the %s %.4g%%", word,
                                    100 * (treated ? subset.treated : 1 - subset.treated)));
  }
  for (uint32_t arm = 0; arm < plan.schedules.size(); ++arm) {
    if (subset.kind == Subset::kCohort || Treats(plan.schedules[arm], subset.treated)) {
      entry.add_arm(arm);
    }
  }
}

// Runs of steps in which an arm is off, or under a window's change.
void AddPeriods(const Plan& plan, uint32_t arm, proto::Header& header) {
  const Schedule& schedule = plan.schedules[arm];
  std::set<uint32_t> bounds = {1, plan.clock.steps};
  for (const Schedule::Span span : schedule.spans) bounds.insert({span.first, span.end});
  const auto& windows = WindowsOf(plan.scenario, plan.scenario.arm(static_cast<int>(arm)));
  for (auto bound = bounds.begin(); !windows.empty() && *bound < plan.clock.steps; ++bound) {
    const int index = static_cast<int>(schedule.IndexAt(*bound));
    const bool off = !schedule.policies[index].predictor;
    if (!off && (index == 0 || !windows[index - 1].has_change())) continue;
    proto::Header::Period& period = *header.add_period();
    period.set_arm(arm);
    period.set_first_step(*bound);
    period.set_last_step(*std::next(bound) - 1);
    period.set_off(off);
  }
}

absl::Status FitSchedules(Plan& plan) {
  proto::Scenario& scenario = plan.scenario;
  if (scenario.cohort() && plan.clock.warmup == 0) {
    return Invalid(Named(scenario, "cohort"), " is set, but with no warm-up nobody is present at ",
                   "step 0; give a warmup");
  }
  for (int index = 0; index < scenario.arm_size(); ++index) {
    auto& own = *scenario.mutable_arm(index)->mutable_window();
    LINKLOOP_TRY(
        plan.schedules[index].Fit(plan.clock, own.empty() ? *scenario.mutable_window() : own));
  }
  return absl::OkStatus();
}

int64_t MostRows(const Plan& plan) { return std::min(kMostRows, kMostCells / plan.columns()); }

absl::Status CheckRows(const Plan& plan) {
  const int64_t rows =
      int64_t{plan.clock.steps} * plan.scenario.arm_size() * plan.scenario.replicates();
  const int64_t most = MostRows(plan);
  if (rows <= most) return absl::OkStatus();
  return Invalid("arms x replicates x steps is ", rows, "; the limit is ", most,
                 most < kMostRows ? " with this many groups and treated shares" : "",
                 ", so lengthen --step or lower --replicates");
}

}  // namespace

absl::StatusOr<Plan> Plan::For(proto::Scenario scenario) {
  Plan plan;
  plan.scenario = std::move(scenario);
  LINKLOOP_TRY(CompleteOptions(*proto::Scenario::descriptor(), plan.scenario));
  LINKLOOP_TRY(CompleteOptions(*proto::Arm::descriptor(), plan.scenario));
  if (plan.scenario.input().has_generate()) {
    LINKLOOP_TRY(CompleteOptions(*proto::Generator::descriptor(),
                                 *plan.scenario.mutable_input()->mutable_generate()));
  }
  LINKLOOP_ASSIGN(plan.clock, Clock::For(plan.scenario));
  LINKLOOP_TRY(ReadArms(plan));
  plan.subsets = SubsetsOf(plan);
  LINKLOOP_ASSIGN(plan.distance_sources,
                  ParseSources(plan.scenario, plan.scenario.distance_sources()));
  LINKLOOP_TRY(ReadMetrics(plan));
  return plan;
}

absl::Status Plan::Fit(const proto::InputSummary& log) {
  LINKLOOP_TRY(Close(log));
  return FitSchedules(*this);
}

absl::Status Plan::Open(const proto::InputSummary& log) {
  input = log;
  clock.Open(log.first_time(),
             std::clamp<int64_t>(MostRows(*this) / scenario.arm_size() / scenario.replicates(), 2,
                                 kMostSteps + 1));
  if (!scenario.has_every()) scenario.set_every(scenario.step());
  LINKLOOP_TRY(CheckRows(*this));
  return FitSchedules(*this);
}

absl::Status Plan::Close(const proto::InputSummary& log) {
  input = log;
  LINKLOOP_TRY(clock.Fit(log.first_time(), log.last_time(), scenario));
  return CheckRows(*this);
}

int64_t Plan::columns() const {
  return proto::Measures::descriptor()->field_count() +
         proto::SubsetMeasures::descriptor()->field_count() * std::ssize(subsets) +
         int64_t{proto::GroupMeasures::descriptor()->field_count()} * input.group_size();
}

proto::Header Plan::MakeHeader() const {
  proto::Header header;
  *header.mutable_scenario() = Portable(scenario);
  *header.mutable_input() = input;
  header.set_steps(clock.steps);
  if (clock.open) header.set_following(true);
  header.set_steps_beyond_log(clock.steps - clock.log_steps);
  for (const Subset& subset : subsets) AddSubset(*this, subset, *header.add_subset());
  for (uint32_t arm = 1; arm < schedules.size(); ++arm) AddPeriods(*this, arm, header);
  return header;
}

absl::Status CheckOutliers(const Plan& plan, const std::optional<Outliers>& outliers) {
  if (!outliers || (plan.scenario.has_warmup() && plan.scenario.has_step()))
    return absl::OkStatus();
  const auto& [early, events, furthest, place, rest_bound] = *outliers;
  return Invalid(place, " (", FormatTime(furthest), ") lies ",
                 DescribeDuration(std::abs(furthest - rest_bound)), early ? " before" : " after",
                 " the rest of the log",
                 events > 1 ? absl::StrCat(", as one of ", events, " such events") : "",
                 ", and would set the warm-up and the step; mend the time, or give ",
                 FlagToStopAt(rest_bound, early), " to leave ", events > 1 ? "them" : "it",
                 " out, or ", FlagToStopAt(furthest, early), " to keep all");
}

absl::StatusOr<uint32_t> FindArm(const proto::Scenario& scenario, absl::string_view name) {
  std::vector<std::string> names;
  for (const proto::Arm& arm : scenario.arm()) {
    if (arm.name() == name) return static_cast<uint32_t>(names.size());
    names.push_back(arm.name());
  }
  return UnknownName("arm", name, names);
}

}  // namespace linkloop
