// A graph with its trackers: the one place that applies a batch, so that they cannot disagree.

#ifndef LINKLOOP_CORE_METRICS_NETWORK_H_
#define LINKLOOP_CORE_METRICS_NETWORK_H_

#include <array>
#include <cstdint>

#include "core/draws.h"
#include "core/graph/change.h"
#include "core/graph/graph.h"
#include "core/metrics/clustering.h"
#include "core/metrics/communities.h"
#include "core/metrics/degree_gini.h"
#include "core/metrics/distances.h"

namespace linkloop {

class Network {
 public:
  Network(uint32_t distance_sources, Chance chance)
      : communities_(chance), distances_(distance_sources, chance) {}
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  // Changes the graph, and updates the trackers as parallel tasks.
  void Apply(Batch batch);

  Readings Measure() const;

  const Graph& graph() const { return graph_; }
  const Change& last_change() const { return change_; }
  const Communities& communities() const { return communities_; }

 private:
  Graph graph_;
  Change change_;
  Communities communities_;
  Distances distances_;
  Clustering clustering_;
  DegreeGini gini_;
  std::array<Tracker*, 4> trackers_ = {&communities_, &distances_, &clustering_, &gini_};
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_NETWORK_H_
