#include "sim/engine/timeline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/draws.h"
#include "core/sort.h"
#include "sim/engine/behaviour.h"
#include "sim/input/terms.h"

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

template <typename... Words>
uint64_t HashOf(Words... words) {
  const std::array<uint64_t, sizeof...(words)> all = {static_cast<uint64_t>(words)...};
  return XXH3_64bits(all.data(), sizeof all);
}

}  // namespace

Batch Step::BareBatch(const EventLog& log) const {
  return {.arrivals = std::span(log.hashes).first(users).subspan(first_arrival),
          .added = {},
          .removed = {},
          .reoptimise = reoptimise};
}

Batch Step::OrganicBatch(const EventLog& log) const {
  Batch batch = BareBatch(log);
  for (const auto& [link, time] : made) batch.added.push_back(link);
  batch.removed = lapsed;
  batch.CancelOut();
  return batch;
}

Replay::Replay(const EventLog& log, const Plan& plan, Timeline& timeline)
    : log_(log),
      plan_(plan),
      clock_(plan.clock),
      timeline_(timeline),
      keeps_renewals_(AnyRewires(plan)),
      links_(clock_.lifetime) {
  for (const auto& group : log.summary.group())
    group_hashes_.push_back(HashText(FoldedName(group.name())));
  group_hashes_.push_back(HashText(""));
}

void Replay::Advance(Time until) {
  is_active_.resize(log_.ids.size());
  if (clock_.goes_on) active_rounds_.resize(log_.ids.size());
  for (const std::string& type : std::span(log_.types).subspan(type_hashes_.size()))
    type_hashes_.push_back(HashText(type));
  for (auto first = log_.events.begin(); step_.index < clock_.steps;) {
    if (!std::exchange(opened_, true)) Open();
    const Time end = clock_.end(step_.index);
    const auto last = std::ranges::lower_bound(first, log_.events.end(), end, {}, &Event::time);
    Add({first, last});
    if (end > until) return;
    Close();
    first = last;
  }
}

void Replay::Open() {
  if (step_.index == clock_.log_steps) {
    if (rounds_ == 0) CountActive();
    timeline_.activity = PastActivity(active_rounds_, rounds_);
  }
  if (clock_.has_round(step_.index)) OpenRound();
}

void Replay::CountActive() {
  for (const UserId user : active_) ++active_rounds_[user];
  ++rounds_;
}

void Replay::OpenRound() {
  double active = timeline_.activity.mean();
  if (step_.index < clock_.log_steps) {
    // A stretch shorter than `every`, as the log's last is, would understate how active users are.
    if (clock_.goes_on && clock_.start(step_.index) - clock_.every >= clock_.origin) CountActive();
    Sort(active_);
    for (const UserId user : active_) is_active_[user] = false;
    active = static_cast<double>(active_.size());
    step_.active = std::exchange(active_, {});
  }
  // The control has the scenario's options, and lacks only a predictor.
  changes_ += ExpectedChanges(plan_.schedules.front().At(step_.index).options, step_.users, active);
}

void Replay::Add(std::span<const Event> events) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < events.size(); ++i) {
    if (i + kAhead < events.size()) links_.Prefetch(events[i + kAhead].link);
    Follow(events[i]);
  }
  if (!events.empty()) step_.last_event = events.back().time;
  std::ranges::copy(log_.WordsOf(events), std::back_inserter(step_.words));
}

void Replay::Follow(const Event& event) {
  const auto [source, target] = event.link;
  step_.users = std::max({step_.users, source + 1, target + 1});
  if (links_.Touch(event.link, event.time)) {
    step_.made.push_back({event.link, event.time});
  } else if (std::vector<Link>& renewed = step_.renewed; keeps_renewals_ && step_.index > 0) {
    renewed.push_back(event.link);
    if (renewed.size() > 2 * links_.size()) {
      std::ranges::sort(renewed);
      renewed.erase(std::unique(renewed.begin(), renewed.end()), renewed.end());
    }
  }
  if (!is_active_[source] && event.time >= clock_.end(0) - clock_.every) {
    is_active_[source] = true;
    active_.push_back(source);
  }
  step_.events_hash = HashOf(step_.events_hash, log_.hashes[source], log_.hashes[target],
                             event.time, type_hashes_[event.type]);
}

void Replay::HashWhatTablesSay() {
  uint64_t sum = 0;  // Whatever the order.
  for (const auto [user, term] : step_.words) sum += HashOf(user, log_.texts.term_hashes[term]);
  for (UserId user = step_.first_arrival; user < step_.users; ++user) {
    if (log_.groups.count > 0) sum += HashOf(user, group_hashes_[log_.groups.of[user]]);
    if (const Features& features = log_.features; !features.empty()) {
      sum += HashOf(user, XXH3_64bits(&features.values[user * features.width],
                                      features.width * sizeof(float)));
    }
  }
  uint64_t list = 0;
  for (const Schedule& schedule : plan_.schedules) {
    for (const Policy& policy : schedule.policies) {
      ++list;
      for (auto user = std::ranges::lower_bound(policy.barred, step_.first_arrival);
           user != policy.barred.end() && *user < step_.users; ++user)
        sum += HashOf(*user, list);
    }
  }
  if (sum != 0) step_.events_hash = HashOf(step_.events_hash, sum);
}

void Replay::Close() {
  const Time end = clock_.end(step_.index);
  step_.lapsed = links_.Lapse(clock_.goes_on ? std::min(end, clock_.last_event) : end);
  HashWhatTablesSay();
  terms_.Renumber(step_.words, log_.texts.term_hashes);
  if (step_.index == 0) timeline_.cohort = step_.users;

  // The schedule rests on the log and the scenario alone, so every arm shares it.
  changes_ += static_cast<double>(step_.made.size() + step_.lapsed.size());
  step_.reoptimise = changes_ > ChangesBetweenSearches(static_cast<double>(links_.size()));
  if (step_.reoptimise) changes_ = 0;

  const Step& closed = timeline_.steps.emplace_back(std::exchange(step_, {}));
  step_.index = closed.index + 1;
  step_.first_arrival = step_.users = closed.users;
  step_.last_event = closed.last_event;
  step_.events_hash = closed.events_hash;
  opened_ = false;
}

}  // namespace linkloop
