#include "core/metrics/network.h"

#include <utility>

#include "oneapi/tbb/parallel_for.h"

namespace linkloop {

void TrackedGraph::Apply(Batch batch) {
  const auto each_tracker = [&](void (Tracker::*phase)(const Graph&, const Change&)) {
    tbb::parallel_for(size_t{0}, trackers_.size(),
                      [&](size_t i) { (trackers_[i]->*phase)(graph_, change_); });
  };
  graph_.AddUsers(batch.arrivals);
  change_.Reset(std::move(batch), graph_);
  if (!change_.batch().removed.empty()) each_tracker(&Tracker::BeforeRemovals);
  graph_.Apply(change_);
  each_tracker(&Tracker::Update);
}

Network::Network(uint32_t distance_sources, Chance chance)
    : communities_(chance), distances_(distance_sources, chance) {
  for (Tracker* tracker : own_) Add(*tracker);
}

Readings Network::Measure() const {
  Readings readings = {{"users", graph().users()}, {"links", graph().links()}};
  for (const Tracker* tracker : own_) tracker->Measure(graph(), readings);
  return readings;
}

}  // namespace linkloop
