#include "core/metrics/distance/hop_table.h"

#include <algorithm>
#include <new>

#include "core/metrics/distance/narrow_search.h"
#include "core/sort.h"

namespace linkloop {

bool HopTable::Repair(const Graph& graph, const Batch& batch, Users sources) {
  rows_.resize(graph.users(), &unreached_);
  if (!ChangeSources(graph, sources)) return false;
  const auto offer = [&](const HopRow& from, UserId user) {
    if (&from != &unreached_) Queue(from, LanesShortened(from, *rows_[user]), user);
  };

  for (const auto [source, target] : batch.removed) {
    Queue(*rows_[source], LanesCarried(*rows_[source], *rows_[target]), target);
  }
  for (const UserId user : Forget(graph)) offer(Nearest(rows_, graph.in(user)), user);
  for (size_t i = 0; i < batch.added.size(); ++i) {
    if (const Link soon = batch.added[std::min(i + 6, batch.added.size() - 1)];
        rows_[soon.source] != &unreached_) {
      rows_[soon.source]->Prefetch();
      rows_[soon.target]->Prefetch();
    }
    offer(*rows_[batch.added[i].source], batch.added[i].target);
  }

  return Lower(graph);
}

Reach HopTable::reach() const {
  Reach reach;
  for (uint32_t hops = 1; hops <= deepest_; ++hops) reach.Add(hops, counts_[hops]);
  return reach;
}

// As users arrive, a lane changes hands about ln(users) times.
bool HopTable::ChangeSources(const Graph& graph, Users sources) {
  const std::vector<UserId> old = std::exchange(sources_, {sources.begin(), sources.end()});
  if (old.empty()) {
    for (size_t lane = 0; lane < sources.size(); ++lane)
      Queue(0, {LaneSet::Of(lane), sources[lane]});
    return Lower(graph);
  }
  std::vector<size_t> changed;
  for (size_t lane = 0; lane < sources.size(); ++lane) {
    if (lane < old.size() && old[lane] == sources[lane]) continue;
    changed.push_back(lane);
    if (lane < old.size()) rows_[old[lane]]->hops[lane] = HopRow::kUnreached;
  }
  for (size_t first = 0; first < changed.size(); first += NarrowSearch::kSources) {
    const size_t count = std::min(NarrowSearch::kSources, changed.size() - first);
    if (!SearchLanes(graph, {&changed[first], count})) return false;
  }
  return true;
}

// The repair that follows finds nothing to do in these lanes.
bool HopTable::SearchLanes(const Graph& graph, std::span<const size_t> lanes) {
  const bool wipe = std::ranges::any_of(lanes, [&](size_t lane) { return counts_[1][lane] > 0; });
  thread_local NarrowSearch search;
  std::vector<UserId> sources(lanes.size());
  std::ranges::transform(lanes, sources.begin(), [&](size_t lane) { return sources_[lane]; });
  if (!search.Run(graph, sources, kLongest)) return false;
  deepest_ = std::max<size_t>(deepest_, search.counts().size() - 1);
  for (size_t level = 0; level <= deepest_; ++level) {
    for (size_t i = 0; i < lanes.size(); ++i)
      counts_[level][lanes[i]] = level < search.counts().size() ? search.counts()[level][i] : 0;
  }
  for (const UserId user : search.reached()) RowOf(user);
  const Users users = wipe ? in_use_ : search.reached();
  for (const UserId user : users) {
    uint8_t* const row = rows_[user]->hops.data();
    uint64_t hops = search.hops(user);
    for (const size_t lane : lanes) row[lane] = std::exchange(hops, hops >> 8);
  }
  return true;
}

HopRow& HopTable::RowOf(UserId user) {
  HopRow*& row = rows_[user];
  if (row == &unreached_) {
    row = new (memory_.allocate(sizeof(HopRow), alignof(HopRow))) HopRow();
    in_use_.push_back(user);
  }
  return *row;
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
  uint8_t* const row = RowOf(visit.user).hops.data();
  LaneCounts* const counts = counts_.data();
  visit.lanes.ForEach([=](size_t lane) {
    --counts[row[lane]][lane];
    ++counts[hops][lane];
    row[lane] = hops;
  });
}

}  // namespace linkloop
