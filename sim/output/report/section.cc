#include "sim/output/report/section.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/predict/catalogue.h"
#include "proto/notes.pb.h"
#include "sim/output/description.h"
#include "sim/output/figures.h"
#include "sim/output/report/standing_charts.h"
#include "sim/scenario/options.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"

namespace linkloop {
namespace {

namespace report = proto::report;

constexpr uint32_t kMostPoints = 240;  // Of a line.
constexpr int kMostGroupsOverTime = 6;

double Milliseconds(Time time) { return static_cast<double>(time) / 1000; }

int64_t StepsARound(const proto::Scenario& scenario) {
  const Duration step = ParseDuration("", scenario.step()).value_or(0);
  const Duration every = ParseDuration("", scenario.every()).value_or(0);
  return step > 0 ? std::max<int64_t>(every / step, 1) : 1;
}

// Evenly spaced, and ending at `last`. Steps in one place between rounds, if they can be, since
// others would show beats that are not there.
std::vector<uint32_t> StepsToDraw(const proto::Scenario& scenario, uint32_t last) {
  const int64_t period = StepsARound(scenario);
  int64_t stride = last / kMostPoints + 1;
  if (stride > 1 && period < 4 * stride) stride = (stride + period - 1) / period * period;
  std::vector<uint32_t> steps = {0};
  for (int64_t next = (last - 1) % stride + 1; next <= last; next += stride) steps.push_back(next);
  return steps;
}

// Splits what an arm has of its own into its model of acceptance and the rest.
void SetFamily(const proto::Arm& arm, report::Arm& entry) {
  proto::Arm family = arm;
  proto::Arm model;
  for (const Option* option : OptionsOf(*proto::Arm::descriptor())) {
    if (option->options().GetExtension(proto::of_acceptance)) {
      proto::Arm::GetReflection()->SwapFields(&family, &model, {option});
    }
  }
  if (const auto spec = PredictorSpec::Parse(arm.predictor()); spec.ok()) {
    family.set_predictor(spec->ToString(/*with_defaults=*/false));
  }
  entry.set_family(Printable(DescribeArm(family)));
  entry.set_model(DescribeOptions(model));
}

// A report is passed around, so it must not show where its author keeps their files.
proto::InputSummary WithoutFolders(proto::InputSummary input) {
  const auto drop_folders = [](std::string& place) {
    place.erase(0, place.rfind('/', place.find(", line ")) + 1);
  };
  drop_folders(*input.mutable_first_bad_row());
  drop_folders(*input.mutable_first_cut_line());
  for (proto::InputSummary::Barred& list : *input.mutable_barred())
    drop_folders(*list.mutable_file());
  return input;
}

class Section {
 public:
  Section(const Trace& trace, const Summary& summary)
      : trace_(trace),
        header_(trace.header()),
        summary_(summary),
        estimator_(trace),
        steps_(StepsToDraw(header_.scenario(), summary.step)) {}

  report::Run Build() {
    AddWords();
    run_.set_replicates(trace_.replicates());
    run_.set_steps(summary_.step + 1);
    for (const uint32_t step : steps_) run_.add_time(Milliseconds(trace_.time(step)));
    if (header_.steps_beyond_log() > 0) run_.set_log_end(Milliseconds(header_.input().last_time()));
    for (size_t column = 0; column < trace_.columns().size(); ++column) AddMetric(column);
    for (uint32_t arm = 0; arm < trace_.arms(); ++arm) AddArm(arm);
    AddComparison(summary_);
    if (summary_.baseline != 0) AddComparison(Summarise(trace_, 0));
    return std::move(run_);
  }

 private:
  void AddWords() {
    const proto::Scenario scenario = WithFileNames(header_.scenario());
    run_.set_name(Printable(summary_.name));
    run_.set_question(Printable(absl::StrReplaceAll(scenario.question(), {{"\n", " "}})));
    for (const absl::string_view line : absl::StrSplit(FormatScenario(scenario), '\n')) {
      absl::StrAppend(run_.mutable_scenario(), Printable(line), "\n");
    }
    std::vector<Fact> facts = {{"log", DescribeSource(scenario.input(), header_.input())}};
    std::ranges::copy(InputFacts(WithoutFolders(header_.input())), std::back_inserter(facts));
    std::ranges::copy(RunFacts(header_), std::back_inserter(facts));
    facts.push_back({"program", "linkloop " + Printable(header_.program_version())});
    if (header_.has_build()) facts.push_back({"build", Printable(header_.build())});
    for (const auto& [label, text] : facts) {
      report::Fact& fact = *run_.add_fact();
      fact.set_label(label);
      fact.set_text(text);
    }
    for (const std::string& caveat : Caveats(summary_)) run_.add_caveat(caveat);
    if (summary_.step + 1 == trace_.steps()) return;
    run_.add_caveat(
        absl::StrCat("The last step is left out, since links lapse in it after the log has ended. "
                     "To export the network shown here, give --step ",
                     summary_.step, "."));
  }

  void AddMetric(size_t index) {
    const Column& column = trace_.columns()[index];
    const auto& notes = column.field->options();
    const Option* const namesake =
        proto::Measures::descriptor()->FindFieldByName(column.field->name());
    const proto::Drawing& drawing =
        (namesake != nullptr ? namesake->options() : notes).GetExtension(proto::chart);
    const bool of_group = column.is_of(proto::GroupMeasures::descriptor());
    const auto defined = [&](const ArmSummary& arm) {
      return arm.effects[index].value.has_value();
    };
    if (!drawing.has_title() || std::ranges::none_of(summary_.arms, defined) ||
        (of_group && header_.input().group_size() > kMostGroupsOverTime)) {
      return;
    }
    std::string title = drawing.title();
    if (of_group) title += " of group " + Printable(header_.input().group(column.part).name());
    if (column.is_of(proto::SubsetMeasures::descriptor())) {
      title += " of " + Printable(header_.subset(column.part).title());
    }
    report::Metric& metric = *run_.add_metric();
    metric.set_name(Printable(column.name));
    metric.set_title(title);
    metric.set_unit(drawing.unit());
    metric.set_reading(drawing.reading());
    metric.set_headline(IsHeadline(header_, column));
    metric.set_resolution(notes.GetExtension(proto::resolution));
    columns_.push_back(index);
  }

  // A column of rounds keeps each value until the next is due.
  template <typename At>
  void Draw(size_t column, At exactly_at, report::Series& series) const {
    const bool held = trace_.columns()[column].field->options().GetExtension(proto::of_rounds);
    const int64_t reach = held ? StepsARound(header_.scenario()) : 1;
    const auto at = [&](uint32_t step) {
      std::optional<Estimate> estimate;
      for (uint32_t back = 0; !estimate && back < reach && back <= step; ++back) {
        if (!trace_.IsCutShort(step - back, column)) estimate = exactly_at(step - back);
      }
      return estimate;
    };
    series.set_offset(at(steps_.back()).value_or(Estimate()).mean);
    for (const uint32_t step : steps_) {
      const std::optional<Estimate> estimate = at(step);
      series.add_mean(estimate ? static_cast<float>(estimate->mean - series.offset())
                               : std::numeric_limits<float>::quiet_NaN());
      series.add_margin(estimate ? static_cast<float>(estimate->margin.value_or(0)) : 0);
    }
    if (absl::c_all_of(series.margin(), [](float margin) { return margin == 0; }))
      series.clear_margin();
  }

  void AddArm(uint32_t index) {
    const ArmSummary& summary = summary_.arms[index];
    report::Arm& arm = *run_.add_arm();
    arm.set_name(Printable(summary.name));
    SetFamily(header_.scenario().arm(static_cast<int>(index)), arm);
    arm.set_links_added(summary.links_added);
    if (summary.mostly_gone()) arm.set_links_left(summary.links_present);
    if (const auto rate = summary.effects[trace_.ColumnOf("acceptance_rate")].value)
      arm.set_acceptance_rate(*rate);
    if (const auto rate = summary.effects[trace_.ColumnOf("hit_rate")].value)
      arm.set_hit_rate(*rate);
    if (const auto rate = summary.effects[trace_.ColumnOf("fill_rate")].value)
      arm.set_fill_rate(*rate);
    for (const size_t column : columns_) {
      Draw(
          column, [&](uint32_t step) { return estimator_.Level(index, step, column); },
          *arm.add_level());
    }
    for (const proto::Header::Period& steps : header_.period()) {
      if (steps.arm() != index) continue;
      report::Arm::Period& period = *arm.add_period();
      period.set_from(Milliseconds(trace_.time(steps.first_step() - 1)));
      period.set_until(Milliseconds(trace_.time(steps.last_step())));
      period.set_off(steps.off());
    }
  }

  void SetEffect(const std::optional<Estimate>& estimate, bool tested,
                 report::Effect& effect) const {
    if (!estimate) return;
    effect.set_effect(estimate->mean);
    if (estimate->margin) effect.set_margin(*estimate->margin);
    const std::optional<double> p = estimator_.PValue(*estimate);
    if (p && tested) effect.set_p(*p);
  }

  // The last step before an arm goes off for good, or 0 if it was never on or ends on.
  uint32_t StopOf(uint32_t arm) const {
    uint32_t off_from = trace_.steps();
    for (int i = header_.period_size() - 1; i >= 0; --i) {
      const proto::Header::Period& period = header_.period(i);
      if (period.arm() == arm && period.off() && period.last_step() + 1 == off_from)
        off_from = period.first_step();
    }
    return off_from <= summary_.step ? off_from - 1 : 0;
  }

  // The control is no row: against another baseline it would repeat that arm's test.
  void AddComparison(const Summary& summary) {
    const uint32_t baseline = summary.baseline;
    report::Comparison& comparison = *run_.add_comparison();
    comparison.set_baseline(baseline);
    for (uint32_t arm = 1; arm < trace_.arms(); ++arm) {
      if (arm == baseline) continue;
      report::Comparison::Row& row = *comparison.add_row();
      row.set_arm(arm);
      const uint32_t stop = baseline == 0 ? StopOf(arm) : 0;
      if (stop > 0) row.set_stop(stop);
      for (const size_t column : columns_) {
        const Effect& summarised = summary.arms[arm].effects[column];
        const auto difference = [&](uint32_t step) {
          return summarised.comparable ? estimator_.Difference(arm, baseline, step, column)
                                       : std::nullopt;
        };
        report::Effect& effect = *row.add_effect();
        const bool tested = summarised.claimable && IsHeadline(header_, trace_.columns()[column]);
        SetEffect(summarised.effect, tested, effect);
        if (summarised.baseline) effect.set_baseline(*summarised.baseline);
        if (summarised.per_thousand) effect.set_per_thousand(*summarised.per_thousand);
        Draw(column, difference, *row.add_difference());
        if (stop > 0) SetEffect(difference(stop), tested, *row.add_at_stop());
      }
    }
  }

  const Trace& trace_;
  const proto::Header& header_;
  const Summary& summary_;
  Estimator estimator_;
  std::vector<uint32_t> steps_;
  std::vector<size_t> columns_;  // By metric.
  report::Run run_;
};

}  // namespace

report::Run SectionFor(const Trace& trace, const Summary& summary, const Standings& standings) {
  report::Run run = Section(trace, summary).Build();
  AddStandings(summary, standings, run);
  return run;
}

}  // namespace linkloop
