// How a graph's links fall within and between communities.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_LINKS_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_LINKS_H_

#include <cstdint>
#include <span>

#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "core/metrics/tracker.h"

namespace linkloop {

// mc: (1 - Q / (the Q if every link were inside)) / 2. `expected` is the sum of out_c in_c.
inline void SetModularityComplement(Readings& readings, int64_t inside, int64_t expected,
                                    int64_t links) {
  SetRatio(readings, "mc", (links - inside) * links, 2 * (links * links - expected));
}

// mc, and icgc: 1 - the Gini index of the link counts of all ordered pairs of communities.
void MeasureCommunityLinks(const Graph& graph, std::span<const Label> labels, size_t communities,
                           Readings& readings);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_LINKS_H_
