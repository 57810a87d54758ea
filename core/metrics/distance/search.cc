#include "core/metrics/distance/search.h"

#include <vector>

#include "core/metrics/distance/kernels.h"

namespace linkloop {

Reach SearchFrom(const Graph& graph, Users sources) {
  thread_local std::vector<LaneSet> seen;
  thread_local Frontier frontier;
  seen.assign(graph.users(), {});
  Wave& wave = Wave::ForThisThread(graph);
  for (size_t lane = 0; lane < sources.size(); ++lane) wave.Add({LaneSet::Of(lane), sources[lane]});
  wave.TakeUnseen(seen, frontier);

  Reach reach;
  for (uint32_t distance = 1; !frontier.empty(); ++distance) {
    wave.Spread(graph, frontier);
    wave.TakeUnseen(seen, frontier);
    reach.Add(distance, CountLanes(frontier));
  }
  return reach;
}

}  // namespace linkloop
