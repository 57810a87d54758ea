#include "sim/engine/arm.h"

#include <numeric>
#include <utility>

#include "core/spelling.h"
#include "core/status.h"
#include "sim/engine/behaviour.h"

namespace linkloop {

Arm::Arm(const Plan& plan, const Timeline& timeline, const EventLog& log, uint32_t index,
         uint32_t replicate)
    : plan_(plan),
      timeline_(timeline),
      log_(log),
      index_(index),
      uses_text_(plan.schedules[index].NeedsText() ||
                 (index > 0 && plan.metrics.Any({"unexp", "ild"}))),
      chance_{plan.scenario.seed(), replicate},
      network_(plan.distance_sources, chance_),
      links_(plan.clock.lifetime),
      recommender_(plan, plan.schedules[index], network_, log, chance_),
      recorder_(plan, log.groups, timeline.cohort, chance_, network_) {}

absl::StatusOr<Outcome> Arm::Advance(const Step& step) {
  const Clock& clock = plan_.clock;
  const Policy& policy = plan_.schedules[index_].At(step.index);
  Outcome outcome;
  if (clock.has_round(step.index)) {
    const std::vector<UserId> active =
        step.index < clock.log_steps
            ? step.active
            : timeline_.activity.Draw(chance_.For(Purpose::kAudience, step.index));

    // 1. Recommend, on the graph as the last step left it.
    LINKLOOP_ASSIGN(outcome.round, Recommend(step.index, policy, active));

    // 2. Add the accepted links, and then the reactions.
    Behaviour users(network_.graph(), policy.options, chance_, step.index, clock.start(step.index),
                    links_);
    users.Accept(outcome.round);
    users.LinkOnward(active);
    recommender_.NoteDeclined(step.index, outcome.round);
    recorder_.OpenRound(policy.options.top_k(), text_, outcome.round);
  }

  // 3. Replay the events.
  links_.Replay(step);
  if (uses_text_) text_.Add(step.words);

  // 4. Remove the links that lapse.
  links_.Lapse(step, clock.end(step.index));

  // 5. Measure.
  Batch batch = step.BareBatch(log_);
  outcome.changes = links_.Close(batch);
  network_.Apply(std::move(batch));
  recommender_.Observe(step);
  Measure(step, outcome);
  return outcome;
}

void Arm::Keep(State& state, uint32_t next_step) {
  network_.Keep(state, log_.hashes);
  text_.Keep(state);
  links_.Keep(state);
  recommender_.Keep(state);
  recorder_.Keep(state, /*with_lists=*/!plan_.clock.has_round(next_step));
}

absl::StatusOr<Round> Arm::Recommend(uint32_t step, const Policy& policy, Users active) {
  if (!policy.predictor) return Round();
  if (uses_text_) text_.Weigh(network_.graph().users());
  absl::StatusOr<Round> round = recommender_.Recommend(step, AudienceOf(policy, active), text_);
  if (round.ok() || absl::IsCancelled(round.status())) return round;
  return Invalid("the arm ", Quoted(plan_.scenario.arm(static_cast<int>(index_)).name()),
                 " at step ", step, ": ", round.status().message());
}

std::vector<UserId> Arm::AudienceOf(const Policy& policy, Users active) const {
  const Graph& graph = network_.graph();
  std::vector<UserId> audience(active.begin(), active.end());
  if (policy.options.audience() == proto::Arm::all) {
    audience.resize(graph.users());
    std::iota(audience.begin(), audience.end(), 0);
  }
  if (const double share = policy.options.treated(); share < 1) {
    const Draws treatment = chance_.For(Purpose::kTreatment);
    std::erase_if(audience, [&](UserId user) { return !IsTreated(treatment, graph, user, share); });
  }
  return audience;
}

void Arm::Measure(const Step& step, Outcome& outcome) {
  proto::Record& record = outcome.record;
  record.set_arm(index_);
  record.set_replicate(chance_.replicate);
  record.set_step(step.index);
  record.set_time(plan_.clock.end(step.index));
  record.set_events_hash(step.events_hash);
  recorder_.Measure(step, outcome.round, outcome.changes, links_, record);
}

}  // namespace linkloop
