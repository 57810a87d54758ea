#ifndef LINKLOOP_CORE_METRICS_DISTANCE_SEARCH_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_SEARCH_H_

#include <cstdint>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/graph/graph.h"
#include "core/metrics/distance/lanes.h"

namespace linkloop {

// Takes a distance, those who are that far, and by user the lanes that have reached them so far.
// Says whether to go on.
using OnLevel = absl::FunctionRef<bool(uint32_t, const Frontier&, std::span<const LaneSet>)>;

// A breadth-first search from up to kLanes sources at once, with a bit for each source and user, so
// that one pass over a link serves them all (Then et al., 2014). It keeps no distances, and so has
// no limit on their length.
void Search(const Graph& graph, Users sources, OnLevel on_level);

Reach SearchFrom(const Graph& graph, Users sources);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_SEARCH_H_
