// Distances from a sample of sources, and the estimates for all pairs that follow from them.
//
// The sources' distances are repaired from step to step. distance/survey.h says how the estimates
// are made of them.

#ifndef LINKLOOP_CORE_METRICS_DISTANCES_H_
#define LINKLOOP_CORE_METRICS_DISTANCES_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "core/draws.h"
#include "core/metrics/distance/covariates.h"
#include "core/metrics/distance/hop_table.h"
#include "core/metrics/distance/regression.h"
#include "core/metrics/distance/sources.h"
#include "core/metrics/tracker.h"

namespace linkloop {

class Distances final : public Tracker {
 public:
  // With `sources` at least the number of users, the measures are exact.
  Distances(uint32_t sources, Chance chance)
      : sources_(sources, chance.For(Purpose::kDistanceSources)) {}

  void Update(const Graph& graph, const Change& change) override;
  void Measure(const Graph& graph, Readings& readings) const override;
  void Keep(const Graph& graph, State& state) override;

  // Over the sources, of the greatest distance to anyone whom they reach.
  double MeanEccentricity() const;

 private:
  // kLanes of the sources.
  struct Group {
    std::unique_ptr<HopTable> table;  // Kept while repairing beats searching afresh.
    Reach reach;
  };

  void CountOutDegrees(const Graph& graph, const Change& change);
  bool WorthRepairing(const Graph& graph, const Batch& batch) const;
  void UpdateGroups(const Graph& graph, const Batch& batch);
  void Estimate(const Graph& graph);
  bool exact(const Graph& graph) const { return sources_.users().size() == graph.users(); }
  PathSums SumsOf(size_t source) const {
    return groups_[source / kLanes].reach.SumsOf(source % kLanes);
  }

  Sources sources_;
  std::vector<Group> groups_;
  std::vector<int64_t> by_out_degree_ = {0};  // Users, up to the greatest; entry 0 is not used.
  Covariates covariates_;                     // Not kept while the measures are exact.
  PathEstimate estimate_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCES_H_
