// Features from the graph alone: each user's direction in the leading eigenvectors of
// D^-1/2 U D^-1/2, where U is the undirected graph and D its degrees plus their mean, which keeps
// small parts from taking the eigenvectors for themselves (Qin and Rohe, 2013).

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_SPECTRAL_FEATURES_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_SPECTRAL_FEATURES_H_

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/predict/factor/dense.h"
#include "core/state.h"

namespace linkloop {

class SpectralFeatures {
 public:
  static constexpr Index kWidth = 16;

  // Goes on from the last call's vectors, for more steps the greater the share of the links that
  // has `changed` since. Rows have length 1, or 0 for a user without links.
  Factors Of(const Graph& graph, double changed, Draws draws);

  void Keep(State& state) { state.KeepMatrix("eigenvectors", vectors_); }

 private:
  Factors vectors_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_SPECTRAL_FEATURES_H_
