// The share of paths u -> v -> w, u != w, that have the link u -> w, in exact integers.
//
// The paths through v number in(v) out(v) - mutual(v). The closed ones change only by the triples
// that hold a changed link, and those are found from the link's end of lower degree, so a link to
// a hub costs no more than its other end's neighbourhood (Chiba and Nishizeki, 1985).

#ifndef LINKLOOP_CORE_METRICS_CLUSTERING_H_
#define LINKLOOP_CORE_METRICS_CLUSTERING_H_

#include <cstdint>

#include "core/metrics/tracker.h"

namespace linkloop {

class Clustering final : public Tracker {
 public:
  void BeforeRemovals(const Graph& graph, const Change& change) override;
  void Update(const Graph& graph, const Change& change) override;
  void Measure(const Graph& graph, Readings& readings) const override;

  // The share of the same paths that have the link w -> u, counted afresh. Needs some paths.
  double CyclicShare(const Graph& graph) const;

 private:
  int64_t paths_ = 0;
  int64_t closed_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_CLUSTERING_H_
