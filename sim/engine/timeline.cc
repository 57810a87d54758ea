#include "sim/engine/timeline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/draws.h"
#include "core/sort.h"
#include "sim/engine/behaviour.h"

namespace linkloop {
namespace {

// Communities are searched afresh after this many changes to a graph. Its share of the links rises
// from 5% to 20% with their number: a small graph drifts faster and is cheaper to search.
double ChangesBetweenSearches(double links) {
  return links * std::clamp(std::sqrt(links) / 2500, 0.05, 0.2);
}

bool AnyRewires(const Plan& plan) {
  return std::ranges::any_of(plan.schedules, [](const Schedule& schedule) {
    return std::ranges::any_of(schedule.policies,
                               [](const Policy& policy) { return policy.options.rewire() > 0; });
  });
}

// Turns each step's events into a Step, in order.
class Replay {
 public:
  Replay(const EventLog& log, const Plan& plan, PastActivity& activity)
      : log_(log),
        plan_(plan),
        clock_(plan.clock),
        activity_(activity),
        keeps_renewals_(AnyRewires(plan)),
        links_(clock_.lifetime),
        is_active_(log.ids.size()),
        active_rounds_(clock_.steps > clock_.log_steps ? log.ids.size() : 0) {
    for (const std::string& type : log.types) type_hashes_.push_back(HashText(type));
  }

  Step Next(uint32_t index, std::span<const Event> events) {
    Step step;
    step.index = index;
    if (index == clock_.log_steps) {
      if (rounds_ == 0) CountActive();
      activity_ = PastActivity(active_rounds_, rounds_);
    }
    if (clock_.has_round(index)) OpenRound(step);
    const UserId first_arrival = users_;
    for (size_t i = 0; i < events.size(); ++i) {
      if (i + 8 < events.size()) links_.Prefetch(events[i + 8].link);
      Follow(events[i], step);
    }
    step.arrivals = std::span(log_.hashes).subspan(first_arrival, users_ - first_arrival);
    const bool goes_on = clock_.steps > clock_.log_steps;
    step.lapsed =
        links_.Lapse(goes_on ? std::min(clock_.end(index), clock_.last_event) : clock_.end(index));
    step.words = log_.WordsOf(events);
    step.events_hash = hash_;

    // The schedule rests on the log and the scenario alone, so every arm shares it.
    changes_ += static_cast<double>(step.made.size() + step.lapsed.size());
    step.reoptimise = changes_ > ChangesBetweenSearches(static_cast<double>(links_.size()));
    if (step.reoptimise) changes_ = 0;
    return step;
  }

 private:
  void CountActive() {
    for (const UserId user : active_) ++active_rounds_[user];
    ++rounds_;
  }

  void OpenRound(Step& step) {
    double active = activity_.mean();
    if (step.index < clock_.log_steps) {
      // A stretch shorter than `every`, as the log's last is, would understate how active users
      // are.
      if (!active_rounds_.empty() && clock_.start(step.index) - clock_.every >= clock_.origin)
        CountActive();
      Sort(active_);
      for (const UserId user : active_) is_active_[user] = false;
      active = static_cast<double>(active_.size());
      step.active = std::exchange(active_, {});
    }
    // The control has the scenario's options, and lacks only a predictor.
    changes_ += ExpectedChanges(plan_.schedules.front().At(step.index).options, users_, active);
  }

  void Follow(const Event& event, Step& step) {
    const auto [source, target] = event.link;
    users_ = std::max({users_, source + 1, target + 1});
    if (links_.Touch(event.link, event.time)) {
      step.made.push_back({event.link, event.time});
    } else if (keeps_renewals_) {
      step.renewed.push_back(event.link);
    }
    if (!is_active_[source] && event.time >= clock_.end(0) - clock_.every) {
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
  const Clock& clock_;
  PastActivity& activity_;
  bool keeps_renewals_;
  std::vector<uint64_t> type_hashes_;
  LiveLinks links_;
  uint32_t users_ = 0;
  std::vector<UserId> active_;  // Since the last round.
  std::vector<bool> is_active_;
  std::vector<uint32_t> active_rounds_;  // By user, if the run goes beyond the log.
  uint32_t rounds_ = 0;
  double changes_ = 0;  // Since the last re-optimisation.
  uint64_t hash_ = 0;
};

}  // namespace

Batch Step::OrganicBatch() const {
  Batch batch{.arrivals = arrivals, .added = {}, .removed = lapsed, .reoptimise = reoptimise};
  for (const auto& [link, time] : made) batch.added.push_back(link);
  batch.CancelOut();
  return batch;
}

Timeline CutIntoSteps(const EventLog& log, const Plan& plan) {
  Timeline timeline;
  Replay replay(log, plan, timeline.activity);
  auto first = log.events.begin();
  for (uint32_t index = 0; index < plan.clock.steps; ++index) {
    const auto last =
        std::ranges::lower_bound(first, log.events.end(), plan.clock.end(index), {}, &Event::time);
    timeline.steps.push_back(replay.Next(index, {first, last}));
    first = last;
  }
  return timeline;
}

}  // namespace linkloop
