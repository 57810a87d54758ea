#include "core/metrics/distance/search.h"

#include <vector>

#include "core/metrics/distance/kernels.h"

namespace linkloop {

Reach SearchFrom(const Graph& graph, Users sources) {
  thread_local std::vector<LaneSet> seen;  // Empty between searches.
  thread_local Frontier frontier;
  if (seen.size() < graph.users()) seen.resize(graph.users());
  std::vector<UserId> visited;
  Wave& wave = Wave::ForThisThread(graph);
  for (size_t lane = 0; lane < sources.size(); ++lane) wave.Add({LaneSet::Of(lane), sources[lane]});
  wave.TakeUnseen(seen, frontier);

  Reach reach;
  for (uint32_t distance = 1; !frontier.empty(); ++distance) {
    for (const Visit& visit : frontier) visited.push_back(visit.user);
    wave.Spread(graph, frontier);
    wave.TakeUnseen(seen, frontier);
    reach.Add(distance, CountLanes(frontier));
  }
  for (const UserId user : visited) seen[user] = {};
  return reach;
}

}  // namespace linkloop
