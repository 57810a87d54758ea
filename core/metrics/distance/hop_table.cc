#include "core/metrics/distance/hop_table.h"

#include <algorithm>
#include <new>

#include "core/sort.h"

namespace linkloop {

bool HopTable::Repair(const Graph& graph, const Batch& batch, Users sources) {
  rows_.resize(graph.users(), &unreached_);
  const LaneSet fresh = ChangeSources(sources);
  const auto offer = [&](const HopRow& from, UserId user) {
    if (&from != &unreached_) Queue(from, LanesShortened(from, *rows_[user]), user);
  };

  for (const auto [source, target] : batch.removed) {
    Queue(*rows_[source], LanesCarried(*rows_[source], *rows_[target]), target);
  }
  for (const UserId user : Forget(graph)) offer(Nearest(rows_, graph.in(user)), user);
  for (const auto [source, target] : batch.added) offer(*rows_[source], target);
  fresh.ForEach([&](size_t lane) { Queue(0, {LaneSet::Of(lane), sources[lane]}); });
  return Lower(graph);
}

Reach HopTable::reach() const {
  Reach reach;
  for (uint32_t hops = 1; hops <= deepest_; ++hops) reach.Add(hops, counts_[hops]);
  return reach;
}

// Empties and returns the lanes whose source is new. As users arrive a lane changes hands about
// ln(users) times, so its pass over the rows is rare.
LaneSet HopTable::ChangeSources(Users sources) {
  LaneSet fresh;
  LaneSet to_wipe;
  for (size_t lane = 0; lane < sources.size(); ++lane) {
    if (lane < sources_.size() && sources_[lane] == sources[lane]) continue;
    fresh.Add(LaneSet::Of(lane));
    if (lane >= sources_.size()) continue;
    if (counts_[1][lane] > 0) to_wipe.Add(LaneSet::Of(lane));
    rows_[sources_[lane]]->hops[lane] = HopRow::kUnreached;
    for (size_t hops = 0; hops <= deepest_; ++hops) counts_[hops][lane] = 0;
  }
  if (to_wipe.any()) {
    for (HopRow* const row : in_use_) {
      to_wipe.ForEach([row](size_t lane) { row->hops[lane] = HopRow::kUnreached; });
    }
  }
  sources_.assign(sources.begin(), sources.end());
  return fresh;
}

// A queued visit keeps its distance if someone one hop nearer still links to the user. Returns the
// users who lost any.
std::vector<UserId> HopTable::Forget(const Graph& graph) {
  Wave& wave = Wave::ForThisThread(graph);
  Frontier frontier;
  std::vector<UserId> forgotten;
  for (uint8_t level = 0; Advance(graph, level, frontier, wave); ++level) {
    const auto forget = [&](Visit& visit) {
      for (const UserId parent : graph.in(visit.user)) {
        if (rows_[parent] == &unreached_) continue;
        visit.lanes.Remove(LanesAt(*rows_[parent], level - 1, visit.lanes));
        if (!visit.lanes.any()) return;
      }
      Set(visit, HopRow::kUnreached);
      forgotten.push_back(visit.user);
    };
    wave.TakeBetween(rows_, level, level, forget, frontier);
  }
  SortDistinct(forgotten);
  return forgotten;
}

bool HopTable::Lower(const Graph& graph) {
  Wave& wave = Wave::ForThisThread(graph);
  thread_local Frontier frontier;
  frontier.clear();
  for (uint8_t level = 0; Advance(graph, level, frontier, wave); ++level) {
    const auto lower = [&](const Visit& visit) { Set(visit, level); };
    wave.TakeBetween(rows_, level + 1, HopRow::kUnreached, lower, frontier);
    if (frontier.empty()) continue;
    if (level > kLongest) return false;
    deepest_ = std::max(deepest_, level);
  }
  return true;
}

// Fills the wave with the visits of `level`: the queued ones and those that spread from the
// frontier of the level before. False once both have run out.
bool HopTable::Advance(const Graph& graph, uint8_t level, const Frontier& frontier, Wave& wave) {
  if (frontier.empty() && level >= queued_levels_) {
    queued_levels_ = 0;
    return false;
  }
  wave.Spread(graph, frontier);
  for (const Visit& visit : queued_[level]) wave.Add(visit);
  queued_[level].clear();
  return true;
}

void HopTable::Queue(const HopRow& from, LaneSet lanes, UserId user) {
  while (lanes.any()) {
    const uint8_t hops = from.hops[lanes.first()];
    const LaneSet level_lanes = LanesAt(from, hops, lanes);
    Queue(hops + 1, {level_lanes, user});
    lanes.Remove(level_lanes);
  }
}

void HopTable::Queue(uint8_t level, const Visit& visit) {
  queued_[level].push_back(visit);
  queued_levels_ = std::max<size_t>(queued_levels_, level + 1);
}

void HopTable::Set(const Visit& visit, uint8_t hops) {
  HopRow*& slot = rows_[visit.user];
  if (slot == &unreached_) {
    slot = new (memory_.allocate(sizeof(HopRow), alignof(HopRow))) HopRow();
    in_use_.push_back(slot);
  }
  uint8_t* const row = slot->hops.data();
  LaneCounts* const counts = counts_.data();
  visit.lanes.ForEach([=](size_t lane) {
    --counts[row[lane]][lane];
    ++counts[hops][lane];
    row[lane] = hops;
  });
}

}  // namespace linkloop
