#ifndef LINKLOOP_CORE_PREDICT_STALENESS_H_
#define LINKLOOP_CORE_PREDICT_STALENESS_H_

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/graph/change.h"
#include "core/state.h"

namespace linkloop {

// How far a graph has moved since a model was last fitted to it.
class Staleness {
 public:
  void Observe(const Change& change) {
    const Batch& batch = change.batch();
    changed_links_ += batch.added.size() + batch.removed.size();
    stale_ = stale_ || changed_links_ > 0 || !batch.arrivals.empty();
  }

  bool stale() const { return stale_; }

  // Starts again. Returns the changes as a share of the graph's links.
  double Reset(const Graph& graph) {
    stale_ = false;
    return static_cast<double>(std::exchange(changed_links_, 0)) / std::max(1U, graph.links());
  }

  // A checkpoint holds what the next fit starts from, not the scores of one that is still fresh.
  void Keep(State& state) {
    if (!stale_) state.Refuse();
    state.Keep("changed_links", changed_links_);
  }

 private:
  bool stale_ = true;
  uint64_t changed_links_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_STALENESS_H_
