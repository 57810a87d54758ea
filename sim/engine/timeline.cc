#include "sim/engine/timeline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/draws.h"
#include "core/sort.h"
#include "sim/engine/acceptance.h"

namespace linkloop {
namespace {

// Communities are searched afresh after this many changes to a graph. Its share of the links rises
// from 5% to 20% with their number: a small graph drifts faster and is cheaper to search.
double ChangesBetweenSearches(double links) {
  return links * std::clamp(std::sqrt(links) / 2500, 0.05, 0.2);
}

// Turns each step's events into a Step, in order.
class Replay {
 public:
  Replay(const EventLog& log, const Plan& plan)
      : log_(log), plan_(plan), acceptance_(plan.scenario), links_(plan.lifetime) {
    for (const std::string& type : log.types) type_hashes_.push_back(HashText(type));
  }

  Step Next(uint32_t index, std::span<const Event> events) {
    Step step;
    step.index = index;
    if (plan_.clock.has_round(index)) OpenRound(step);
    const UserId first_arrival = users_;
    for (size_t i = 0; i < events.size(); ++i) {
      if (i + 8 < events.size()) links_.Prefetch(events[i + 8].link);
      Follow(events[i], step);
    }
    step.arrivals = std::span(log_.hashes).subspan(first_arrival, users_ - first_arrival);
    step.lapsed = links_.Lapse(plan_.clock.end(index));
    step.events_hash = hash_;

    // The schedule rests on the log and the scenario alone, so every arm shares it.
    changes_ += static_cast<double>(step.made.size() + step.lapsed.size());
    step.reoptimise = changes_ > ChangesBetweenSearches(static_cast<double>(links_.size()));
    if (step.reoptimise) changes_ = 0;
    return step;
  }

 private:
  void OpenRound(Step& step) {
    size_t audience = users_;
    if (plan_.scenario.audience() == proto::Scenario::active) {
      Sort(active_);
      for (const UserId user : active_) is_active_[user] = false;
      audience = active_.size();
      step.active = std::exchange(active_, {});
    }
    changes_ += acceptance_.Expected(audience);
  }

  void Follow(const Event& event, Step& step) {
    const auto [source, target] = event.link;
    users_ = std::max({users_, source + 1, target + 1});
    if (links_.Touch(event.link, event.time)) step.made.push_back({event.link, event.time});
    if (is_active_.size() < users_) is_active_.resize(2 * size_t{users_});
    if (!is_active_[source] && event.time >= plan_.clock.end(0) - plan_.clock.every) {
      is_active_[source] = true;
      active_.push_back(source);
    }
    const std::array<uint64_t, 5> words = {hash_, log_.hashes[source], log_.hashes[target],
                                           static_cast<uint64_t>(event.time),
                                           type_hashes_[event.type]};
    hash_ = XXH3_64bits(words.data(), sizeof words);
  }

  const EventLog& log_;
  const Plan& plan_;
  Acceptance acceptance_;
  std::vector<uint64_t> type_hashes_;
  LiveLinks links_;
  uint32_t users_ = 0;
  std::vector<UserId> active_;  // Since the last round.
  std::vector<bool> is_active_;
  double changes_ = 0;  // Since the last re-optimisation.
  uint64_t hash_ = 0;
};

}  // namespace

std::vector<Step> CutIntoSteps(const EventLog& log, const Plan& plan) {
  Replay replay(log, plan);
  std::vector<Step> steps;
  auto first = log.events.begin();
  for (uint32_t index = 0; index < plan.clock.steps; ++index) {
    const auto last =
        std::ranges::lower_bound(first, log.events.end(), plan.clock.end(index), {}, &Event::time);
    steps.push_back(replay.Next(index, {first, last}));
    first = last;
  }
  return steps;
}

}  // namespace linkloop
