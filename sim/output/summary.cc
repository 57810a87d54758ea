#include "sim/output/summary.h"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <span>

#include "core/status.h"
#include "sim/output/csv_writer.h"

namespace linkloop {
namespace {

using Values = std::vector<double>;

// One value a replicate, or none if any is undefined.
Values Replicates(const Trace& trace, uint32_t arm, uint32_t step, const Column& metric) {
  Values values;
  for (uint32_t replicate = 0; replicate < trace.header.scenario().replicates(); ++replicate) {
    const std::optional<double> value = ValueOf(trace.record(arm, replicate, step), metric);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

Values Differences(const Trace& trace, uint32_t arm, uint32_t step, const Column& metric) {
  Values values = Replicates(trace, arm, step, metric);
  const Values control = Replicates(trace, 0, step, metric);
  if (control.empty()) return {};
  for (size_t i = 0; i < values.size(); ++i) values[i] -= control[i];
  return values;
}

// Summed about the first value, so that the mean of equal values is that value exactly.
std::optional<double> Mean(const Values& values) {
  if (values.empty()) return std::nullopt;
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / static_cast<double>(values.size());
}

// The last step runs on past the end of the log. In that stretch organic links lapse and none are
// renewed, while the step's accepted links stay, which would pass for an effect.
uint32_t StepToSummarise(const Trace& trace) {
  const uint32_t last = trace.header.steps() - 1;
  const absl::StatusOr<Duration> lifetime =
      ParseDuration("", trace.header.scenario().link_lifetime());
  const Duration overrun = trace.record(0, 0, last).time() - trace.header.input().last_time();
  return lifetime.ok() && overrun > *lifetime / 100 && last > 1 ? last - 1 : last;
}

Effect EffectOn(const Trace& trace, uint32_t arm, uint32_t last, const Column& metric) {
  const Values differences = Differences(trace, arm, last, metric);
  Effect result;
  result.metric = &metric;
  result.control = Mean(Replicates(trace, 0, last, metric));
  result.value = Mean(Replicates(trace, arm, last, metric));
  result.effect = Mean(differences);
  if (differences.size() > 1) {
    const auto count = static_cast<double>(differences.size());
    double squares = 0;
    for (const double difference : differences) squares += std::pow(difference - *result.effect, 2);
    const double margin = boost::math::quantile(boost::math::students_t(count - 1), 0.975) *
                          std::sqrt(squares / (count - 1) / count);
    result.low = *result.effect - margin;
    result.high = *result.effect + margin;
  }
  Values by_step;
  for (uint32_t step = 1; step <= last; ++step) {
    if (const auto effect = Mean(Differences(trace, arm, step, metric))) by_step.push_back(*effect);
  }
  result.mean_effect = Mean(by_step);
  return result;
}

}  // namespace

Summary Summarise(const Trace& trace) {
  const proto::Scenario& scenario = trace.header.scenario();
  Summary summary{trace.header, StepToSummarise(trace),
                  std::vector<ArmSummary>(scenario.arm_size())};
  for (const proto::Record& record : trace.records) {
    if (record.step() > summary.step) continue;
    ArmSummary& arm = summary.arms[record.arm()];
    if (record.step() == summary.step)
      arm.links_present += static_cast<double>(record.measures().recommended_links());
    arm.links_added += static_cast<double>(record.measures().accepted());
    arm.shortfall += static_cast<double>(record.measures().shortfall());
  }
  for (int index = 0; index < scenario.arm_size(); ++index) {
    ArmSummary& arm = summary.arms[index];
    arm.name = scenario.arm(index).name();
    arm.links_added /= scenario.replicates();
    arm.links_present /= scenario.replicates();
    arm.shortfall /= scenario.replicates();
    for (const Column* metric : MeasureColumns())
      arm.effects.push_back(EffectOn(trace, index, summary.step, *metric));
  }
  return summary;
}

absl::Status WriteSummaryCsv(const Summary& summary, const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(
      CsvWriter csv,
      CsvWriter::Create(path,
                        "arm,metric,control,value,effect,ci_low,ci_high,mean_effect,links_added"));
  for (const ArmSummary& arm : std::span(summary.arms).subspan(1)) {
    for (const Effect& row : arm.effects) {
      csv.Text(arm.name).Text(row.metric->name()).Real(row.control).Real(row.value);
      csv.Real(row.effect).Real(row.low).Real(row.high).Real(row.mean_effect);
      csv.Real(arm.links_added).EndRow();
    }
  }
  return csv.Close();
}

}  // namespace linkloop
