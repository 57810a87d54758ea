#ifndef LINKLOOP_CORE_METRICS_DISTANCE_SEARCH_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_SEARCH_H_

#include "core/graph/graph.h"
#include "core/metrics/distance/lanes.h"

namespace linkloop {

// A breadth-first search from up to kLanes sources at once, with a bit for each source and user, so
// that one pass over a link serves them all (Then et al., 2014). It keeps no distances, and so has
// no limit on their length.
Reach SearchFrom(const Graph& graph, Users sources);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_SEARCH_H_
