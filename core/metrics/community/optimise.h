// A search of the whole graph for a partition of high directed modularity.
//
// It starts from the present partition, and works as the Leiden method does (Traag, Waltman and van
// Eck, 2019): move nodes, break each community into well-knit parts, and repeat with the parts as
// nodes, so that parts can change sides and a community that has outgrown itself can split.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_OPTIMISE_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_OPTIMISE_H_

#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/metrics/community/bridges.h"
#include "core/metrics/community/partition.h"

namespace linkloop {

// Improves the partition of `users`, who are ascending and are all who have a link. A community
// inherits the label that most of it had. Counts `bridges` afresh, appends to `moved` the users
// whose label changed, and returns the number of links between communities.
int64_t Optimise(const Graph& graph, Users users, Draws draws, Partition& partition,
                 Bridges& bridges, std::vector<UserId>& moved);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_OPTIMISE_H_
