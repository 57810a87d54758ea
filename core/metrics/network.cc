#include "core/metrics/network.h"

#include <utility>

#include "oneapi/tbb/parallel_for.h"

namespace linkloop {

void Network::Apply(Batch batch) {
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

Readings Network::Measure() const {
  Readings readings = {{"users", graph_.users()}, {"links", graph_.links()}};
  for (const Tracker* tracker : trackers_) tracker->Measure(graph_, readings);
  return readings;
}

}  // namespace linkloop
