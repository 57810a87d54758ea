// The largest eigenvalue of a changing graph's adjacency matrix.
//
// It is that of one strongly connected part, so links between parts are left out: they can slow the
// power method from geometric to 1 / k. A shift does the same for parts that are periodic, as a
// star is. Each search starts from the vector that the last one found.

#ifndef LINKLOOP_CORE_PREDICT_WALK_SPECTRAL_RADIUS_H_
#define LINKLOOP_CORE_PREDICT_WALK_SPECTRAL_RADIUS_H_

#include <vector>

#include "core/graph/graph.h"
#include "core/state.h"

namespace linkloop {

class SpectralRadius {
 public:
  // Of the matrix whose rows are this side of each user. It is 0 if there is no cycle.
  double Of(const Graph& graph, Side side);

  void Keep(State& state) { state.Keep("eigenvector", vector_); }

 private:
  std::vector<double> vector_;  // By user.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_SPECTRAL_RADIUS_H_
