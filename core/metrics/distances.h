// Distances from a sample of sources, and the estimates for all pairs that follow from them.
//
// The sources are the users with the smallest draw, so every arm of a replicate has the same ones,
// they are a uniform sample at every step, and they change slowly as users arrive.

#ifndef LINKLOOP_CORE_METRICS_DISTANCES_H_
#define LINKLOOP_CORE_METRICS_DISTANCES_H_

#include <cstdint>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "core/draws.h"
#include "core/metrics/distance/hop_table.h"
#include "core/metrics/tracker.h"

namespace linkloop {

class Distances final : public Tracker {
 public:
  // With `sources` at least the number of users, the measures are exact.
  Distances(uint32_t sources, Chance chance)
      : wanted_(sources), draws_(chance.For(Purpose::kDistanceSources)) {}

  void Update(const Graph& graph, const Change& change) override;
  void Measure(const Graph& graph, Readings& readings) const override;

  // Over the sources, of the greatest distance to anyone whom they reach.
  double MeanEccentricity() const;

 private:
  // kLanes of the sources.
  struct Group {
    std::unique_ptr<HopTable> table;  // Kept while repairing beats searching afresh.
    Reach reach;
  };

  void Sample(const Graph& graph, UserId first_arrival);
  bool WorthRepairing(const Graph& graph, const Batch& batch) const;

  uint32_t wanted_;
  Draws draws_;
  std::vector<UserId> sources_;
  std::priority_queue<std::pair<uint64_t, uint32_t>> by_draw_;  // With the index in `sources_`.
  std::vector<Group> groups_;
  std::vector<int64_t> by_out_degree_ = {0};  // Users, up to the greatest; entry 0 is not used.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCES_H_
