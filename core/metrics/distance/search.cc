#include "core/metrics/distance/search.h"

#include <vector>

#include "core/metrics/distance/kernels.h"

namespace linkloop {

void Search(const Graph& graph, Users sources, OnLevel on_level) {
  thread_local std::vector<LaneSet> seen;  // Empty between searches.
  thread_local Frontier frontier;
  if (seen.size() < graph.users()) seen.resize(graph.users());
  std::vector<UserId> visited;
  Wave& wave = Wave::ForThisThread(graph);
  for (size_t lane = 0; lane < sources.size(); ++lane) wave.Add({LaneSet::Of(lane), sources[lane]});
  for (uint32_t distance = 0;; ++distance) {
    wave.TakeUnseen(seen, frontier);
    for (const Visit& visit : frontier) visited.push_back(visit.user);
    if (frontier.empty() || (distance > 0 && !on_level(distance, frontier, seen))) break;
    wave.Spread(graph, frontier);
  }
  for (const UserId user : visited) seen[user] = {};
}

Reach SearchFrom(const Graph& graph, Users sources) {
  Reach reach;
  Search(graph, sources, [&](uint32_t distance, const Frontier& frontier, auto /*seen*/) {
    reach.Add(distance, CountLanes(frontier));
    return true;
  });
  return reach;
}

}  // namespace linkloop
