// A graph with its trackers: the one place that applies a batch, so that they cannot disagree.

#ifndef LINKLOOP_CORE_METRICS_NETWORK_H_
#define LINKLOOP_CORE_METRICS_NETWORK_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/graph/change.h"
#include "core/graph/graph.h"
#include "core/metrics/clustering.h"
#include "core/metrics/communities.h"
#include "core/metrics/degree_gini.h"
#include "core/metrics/distances.h"

namespace linkloop {

class TrackedGraph {
 public:
  TrackedGraph() = default;
  TrackedGraph(const TrackedGraph&) = delete;
  TrackedGraph& operator=(const TrackedGraph&) = delete;

  // Comes before the first batch. The tracker must outlive the last.
  void Add(Tracker& tracker) { trackers_.push_back(&tracker); }

  // Changes the graph, and updates the trackers as parallel tasks.
  void Apply(Batch batch);

  // Restoring applies all the links as one batch, which is all that an exact tracker needs.
  // `hashes` are those of at least its users.
  void Keep(State& state, std::span<const uint64_t> hashes);

  const Graph& graph() const { return graph_; }
  const Change& last_change() const { return change_; }

 private:
  Graph graph_;
  Change change_;
  std::vector<Tracker*> trackers_;
};

// With the trackers that every arm has.
class Network : public TrackedGraph {
 public:
  Network(uint32_t distance_sources, Chance chance);

  // Leaves out any trackers that were added.
  Readings Measure() const;

  const Communities& communities() const { return communities_; }

 private:
  Communities communities_;
  Distances distances_;
  Clustering clustering_;
  DegreeGini gini_;
  std::array<Tracker*, 4> own_ = {&communities_, &distances_, &clustering_, &gini_};
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_NETWORK_H_
