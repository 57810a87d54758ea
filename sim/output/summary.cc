#include "sim/output/summary.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/status.h"
#include "oneapi/tbb/parallel_for.h"
#include "proto/notes.pb.h"
#include "sim/output/csv_writer.h"
#include "sim/output/flaws.h"

namespace linkloop {
namespace {

std::optional<double> MeanOf(const std::optional<Estimate>& estimate) {
  return estimate ? std::optional(estimate->mean) : std::nullopt;
}

// The last step runs on past the end of the log. In that stretch organic links lapse and none are
// renewed, while the step's accepted links stay, which would pass for an effect.
uint32_t StepToSummarise(const Trace& trace) {
  const proto::Header& header = trace.header();
  const uint32_t last = trace.steps() - 1;
  const absl::StatusOr<Duration> lifetime = ParseDuration("", header.scenario().link_lifetime());
  const Duration overrun = trace.time(last) - header.input().last_time();
  const bool misleads =
      lifetime.ok() && overrun > *lifetime / 100 && header.steps_beyond_log() == 0;
  return misleads && last > 1 ? last - 1 : last;
}

class Summariser {
 public:
  Summariser(const Trace& trace, uint32_t baseline)
      : trace_(trace),
        estimator_(trace),
        last_(StepToSummarise(trace)),
        baseline_(baseline),
        flaws_(trace, last_) {
    for (uint32_t arm = 0; arm < trace.arms(); ++arm) {
      doses_.push_back(Total(arm, 0, "accepted") + Total(arm, 0, "reciprocated") +
                       Total(arm, 0, "mediated"));
    }
  }

  uint32_t last() const { return last_; }
  const Flaws& flaws() const { return flaws_; }

  ArmSummary Of(uint32_t arm) const {
    ArmSummary summary = {trace_.header().scenario().arm(static_cast<int>(arm)).name(),
                          doses_[arm],
                          std::max(0.0, Total(arm, last_, "recommended_links") -
                                            Total(0, last_, "recommended_links")),
                          Total(arm, 0, "shortfall"),
                          {}};
    for (size_t column = 0; column < trace_.columns().size(); ++column) {
      summary.effects.push_back(Concerns(trace_.columns()[column], arm) ? EffectOn(arm, column)
                                                                        : Effect());
      summary.effects.back().claimable =
          flaws_.AllowClaim(arm, baseline_, trace_.columns()[column]);
    }
    SetMeanEffects(arm, summary.effects);
    return summary;
  }

 private:
  // Step by step, which is how the trace lies in memory.
  void SetMeanEffects(uint32_t arm, std::vector<Effect>& effects) const {
    std::vector<double> sums(effects.size());
    std::vector<int> steps(effects.size());
    for (uint32_t step = 1; step <= last_; ++step) {
      for (size_t column = 0; column < effects.size(); ++column) {
        const std::optional<Estimate> effect = estimator_.Difference(arm, baseline_, step, column);
        sums[column] += effect ? effect->mean : 0;
        steps[column] += effect ? 1 : 0;
      }
    }
    for (size_t column = 0; column < effects.size(); ++column) {
      if (steps[column] > 0 && effects[column].comparable)
        effects[column].mean_effect = sums[column] / steps[column];
    }
  }

  // Per replicate, over the steps from `first` on. Format 1 has no counts of reactions.
  double Total(uint32_t arm, uint32_t first, absl::string_view name) const {
    const size_t column = trace_.ColumnOf(name);
    double sum = 0;
    for (uint32_t replicate = 0; replicate < trace_.replicates(); ++replicate) {
      for (uint32_t step = first; step <= last_; ++step)
        sum += trace_.at(arm, replicate, step, column);
    }
    return std::isnan(sum) ? 0 : sum / trace_.replicates();
  }

  bool Concerns(const Column& column, uint32_t arm) const {
    if (column.field->options().GetExtension(proto::needs_groups))
      return !trace_.header().input().group().empty();
    if (!column.is_of(proto::SubsetMeasures::descriptor())) return true;
    const auto& arms = trace_.header().subset(column.part).arm();
    return absl::c_linear_search(arms, arm) || absl::c_linear_search(arms, baseline_);
  }

  std::vector<bool> StepsOff(uint32_t arm) const {
    std::vector<bool> off(trace_.steps());
    for (const proto::Header::Period& period : trace_.header().period()) {
      if (period.arm() == arm && period.off())
        std::fill(off.begin() + period.first_step(), off.begin() + period.last_step() + 1, true);
    }
    return off;
  }

  std::optional<double> PerThousand(uint32_t arm, size_t column) const {
    if (arm == 0) return 0;
    const std::optional<Estimate> effect = estimator_.Difference(arm, 0, last_, column);
    return effect && doses_[arm] > 0 ? std::optional(1000 * effect->mean / doses_[arm])
                                     : std::nullopt;
  }

  Effect EffectOnRounds(uint32_t arm, size_t column) const {
    Effect result;
    result.baseline = MeanOf(estimator_.OverRounds(baseline_, std::nullopt, last_, column));
    result.value = MeanOf(estimator_.OverRounds(arm, std::nullopt, last_, column));
    result.effect = estimator_.OverRounds(arm, baseline_, last_, column);
    result.comparable = true;
    result.relevant = result.value.has_value();
    return result;
  }

  Effect EffectOn(uint32_t arm, size_t column) const {
    const auto& notes = trace_.columns()[column].field->options();
    if (notes.GetExtension(proto::of_rounds)) return EffectOnRounds(arm, column);
    Effect result;
    result.baseline = MeanOf(estimator_.Level(baseline_, last_, column));
    result.value = MeanOf(estimator_.Level(arm, last_, column));
    result.relevant = result.value || !notes.GetExtension(proto::on_request);
    result.comparable =
        !notes.GetExtension(proto::needs_same_steps) || StepsOff(arm) == StepsOff(baseline_);
    if (!result.comparable) return result;
    result.effect = estimator_.Difference(arm, baseline_, last_, column);
    const std::optional<double> own = PerThousand(arm, column);
    const std::optional<double> other = PerThousand(baseline_, column);
    if (own && other) result.per_thousand = *own - *other;
    return result;
  }

  const Trace& trace_;
  Estimator estimator_;
  uint32_t last_;
  uint32_t baseline_;
  Flaws flaws_;
  std::vector<double> doses_;  // By arm.
};

void WriteEffect(const Effect& row, CsvWriter& csv) {
  std::optional<double> low;
  std::optional<double> high;
  if (row.effect && row.effect->margin) {
    low = row.effect->mean - *row.effect->margin;
    high = row.effect->mean + *row.effect->margin;
  }
  csv.Real(row.baseline).Real(row.value).Real(MeanOf(row.effect)).Real(low).Real(high);
  csv.Real(row.mean_effect);
}

}  // namespace

Summary Summarise(const Trace& trace, uint32_t baseline) {
  const Summariser summariser(trace, baseline);
  Summary summary = {trace.header().study(),
                     trace.header(),
                     trace.columns(),
                     summariser.last(),
                     baseline,
                     std::vector<ArmSummary>(trace.arms()),
                     summariser.flaws().sentences()};
  tbb::parallel_for(uint32_t{0}, trace.arms(),
                    [&](uint32_t arm) { summary.arms[arm] = summariser.Of(arm); });
  return summary;
}

absl::Status WriteSummaryCsv(std::span<const Summary> summaries,
                             const std::filesystem::path& path) {
  const bool baselines = std::ranges::any_of(summaries, &Summary::baseline);
  const bool studies = summaries.size() > 1;
  LINKLOOP_ASSIGN(
      CsvWriter csv,
      CsvWriter::Create(
          path,
          absl::StrCat("arm,metric,control,value,effect,ci_low,ci_high,mean_effect,links_added",
                       baselines ? ",baseline" : "", studies ? ",study" : "")));
  for (const Summary& summary : summaries) {
    const ArmSummary& baseline = summary.arms[summary.baseline];
    for (const ArmSummary& arm : summary.arms) {
      for (size_t column = 0; &arm != &baseline && column < summary.columns.size(); ++column) {
        const Effect& row = arm.effects[column];
        if (!row.relevant) continue;
        WriteEffect(row, csv.Text(arm.name).Text(summary.columns[column].name));
        csv.Real(arm.links_added);
        if (baselines) csv.Text(baseline.name);
        if (studies) csv.Text(summary.name);
        csv.EndRow();
      }
    }
  }
  return csv.Close();
}

}  // namespace linkloop
