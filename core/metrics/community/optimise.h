// A search of the whole graph for a partition of high directed modularity.
//
// It starts from the present partition, and works as the Leiden method does (Traag, Waltman and van
// Eck, 2019): move nodes, break each community into well-knit parts, and repeat with the parts as
// nodes, so that parts can change sides and a community that has outgrown itself can split.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_OPTIMISE_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_OPTIMISE_H_

#include <cstdint>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/metrics/community/level.h"
#include "core/metrics/community/partition.h"

namespace linkloop {

struct Optimum {
  Grouping communities;  // Of the entries of `users`. Some groups may be empty.
  int64_t cut = 0;       // The links between communities.
};

// `users` are ascending, and include everyone who has a link. No time goes on the others.
Optimum Optimise(const Graph& graph, Users users, const Partition& present, Draws draws);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_OPTIMISE_H_
