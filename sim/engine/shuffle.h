#ifndef LINKLOOP_SIM_ENGINE_SHUFFLE_H_
#define LINKLOOP_SIM_ENGINE_SHUFFLE_H_

#include <span>

#include "core/draws.h"
#include "core/graph/graph.h"

namespace linkloop {

// Deals the targets of a round's accepted links at random among their sources.
//
// Pairs of links swap targets whenever both results could have been recommended: no link to oneself
// or to a neighbour, and none twice. So every user makes and gets as many links as before.
void ShuffleTargets(const Graph& graph, Draws draws, std::span<Link> links);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_SHUFFLE_H_
