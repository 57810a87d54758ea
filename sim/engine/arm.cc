#include "sim/engine/arm.h"

#include <numeric>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace linkloop {
namespace {

// A link that is made and lapses within one step never reaches the graph.
void CancelFleetingLinks(Batch& batch) {
  absl::flat_hash_set<Link> removed(batch.removed.begin(), batch.removed.end());
  std::erase_if(batch.added, [&](Link link) { return removed.erase(link) > 0; });
  std::erase_if(batch.removed, [&](Link link) { return !removed.contains(link); });
}

void SetColumn(absl::string_view name, double value, proto::Measures& measures) {
  const auto* column = proto::Measures::descriptor()->FindFieldByName(std::string(name));
  if (column->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_DOUBLE) {
    proto::Measures::GetReflection()->SetDouble(&measures, column, value);
  } else {
    proto::Measures::GetReflection()->SetUInt64(&measures, column, static_cast<uint64_t>(value));
  }
}

}  // namespace

Arm::Arm(const Plan& plan, uint32_t index, uint32_t replicate)
    : plan_(plan),
      index_(index),
      chance_{plan.scenario.seed(), replicate},
      network_(plan.distance_sources, chance_),
      predictor_(plan.predictors[index] ? plan.predictors[index]->Make() : nullptr),
      recommended_(plan.lifetime) {}

Outcome Arm::Advance(const Step& step) {
  const Time start = plan_.clock.start(step.index);
  const Time end = plan_.clock.end(step.index);
  Outcome outcome;
  Batch batch{.arrivals = step.arrivals,
              .added = {},
              .removed = step.lapsed,
              .reoptimise = step.reoptimise};

  // 1. Recommend, on the graph as the last step left it.
  if (predictor_ && plan_.clock.has_round(step.index)) outcome.round = Recommend(step);

  // 2. Add the accepted links.
  for (const Suggestion& suggestion : outcome.round.suggestions) {
    if (!suggestion.accepted) continue;
    recommended_.Touch(suggestion.link, start);
    outcome.accepted.push_back({suggestion.link, start});
    batch.added.push_back(suggestion.link);
  }

  // 3. Replay the events. A recommended link that they make too is organic from now on.
  for (const auto& [link, time] : step.made) {
    (recommended_.Erase(link) ? outcome.ended : batch.added).push_back(link);
  }
  accelerated_ += outcome.ended.size();

  // 4. Remove the links that lapse.
  for (const Link link : recommended_.Lapse(end)) {
    outcome.ended.push_back(link);
    batch.removed.push_back(link);
  }
  if (plan_.lifetime && *plan_.lifetime < end - start) CancelFleetingLinks(batch);

  // 5. Measure.
  network_.Apply(std::move(batch));
  if (predictor_) predictor_->Observe(network_.graph(), network_.last_change());
  outcome.record = Measure(step, outcome);
  return outcome;
}

Round Arm::Recommend(const Step& step) {
  std::vector<UserId> everyone;
  Users audience = step.active;
  if (plan_.scenario.audience() == proto::Scenario::all) {
    everyone.resize(network_.graph().users());
    std::iota(everyone.begin(), everyone.end(), 0);
    audience = everyone;
  }
  return HoldRound(network_.graph(), audience, *predictor_, plan_.scenario, chance_, step.index);
}

proto::Record Arm::Measure(const Step& step, const Outcome& outcome) const {
  proto::Record record;
  record.set_arm(index_);
  record.set_replicate(chance_.replicate);
  record.set_step(step.index);
  record.set_time(plan_.clock.end(step.index));
  record.set_events_hash(step.events_hash);
  proto::Measures& measures = *record.mutable_measures();
  for (const auto& [name, value] : network_.Measure()) SetColumn(name, value, measures);
  measures.set_recommended_links(recommended_.size());
  measures.set_accelerated(accelerated_);
  measures.set_audience(outcome.round.audience);
  measures.set_served(outcome.round.served);
  measures.set_shown(outcome.round.shown);
  measures.set_accepted(outcome.accepted.size());
  const bool budgeted =
      predictor_ && plan_.scenario.has_budget() && plan_.clock.has_round(step.index);
  measures.set_shortfall(budgeted ? plan_.scenario.budget() - outcome.accepted.size() : 0);
  return record;
}

}  // namespace linkloop
