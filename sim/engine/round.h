#ifndef LINKLOOP_SIM_ENGINE_ROUND_H_
#define LINKLOOP_SIM_ENGINE_ROUND_H_

#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/predict/predictor.h"
#include "proto/scenario.pb.h"
#include "sim/engine/acceptance.h"

namespace linkloop {

// What one round showed and what came of it.
struct Round {
  uint64_t audience = 0;
  uint64_t served = 0;
  uint64_t shown = 0;
  // By user and rank: all if the scenario keeps lists, otherwise the accepted ones.
  std::vector<Suggestion> suggestions;
};

// Makes a list for each user of the audience, as parallel tasks, and decides what they accept.
Round HoldRound(const Graph& graph, Users audience, Predictor& predictor,
                const proto::Scenario& scenario, Chance chance, uint32_t step);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ROUND_H_
