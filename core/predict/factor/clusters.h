// The cluster calibration of CBCF (Wang, He, Chen and Xu, 2015; equations 4, 7, 8 and 9).
//
// The users who link to j form a cluster in feature space. Its shape W_j scales each feature so
// that they lie near j, and its radius is their mean distance |W_j * F_i - F_j|. The smaller the
// share P_j of all users within that radius, the more a link to j says, and the more it weighs.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_CLUSTERS_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_CLUSTERS_H_

#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/predict/factor/dense.h"

namespace linkloop {

class Clusters {
 public:
  // The shares are estimated from this many users: those with the smallest draws.
  static constexpr uint32_t kSampled = 1024;

  // `features` has a row for each user, and must outlive it.
  Clusters(const Graph& graph, FactorView features);

  // By user: P_j, or 1 for those without in-links.
  std::vector<float> Shares(Draws draws) const;

  // How far i lies within the cluster of j, in units of the typical distance between two users.
  float Margin(UserId i, UserId j) const { return (radii_[j] - Distance(i, j)) / spread_; }
  float GreatestMargin(UserId j) const { return radii_[j] / spread_; }

 private:
  float Distance(UserId i, UserId j) const;

  const Graph& graph_;
  FactorView features_;
  std::vector<UserId> centres_;  // Those with in-links. The others' clusters are a point.
  std::vector<int32_t> place_;   // By user: where among them, or -1.
  Factors shapes_;               // By centre.
  std::vector<float> radii_;     // By user.
  float spread_ = 1;
};

// By user: the weight of a link to them, which is P_j^-1/2 within a factor of 2 of its geometric
// mean, and has mean 1 over the links.
std::vector<float> LinkWeights(const Graph& graph, const std::vector<float>& shares);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_CLUSTERS_H_
