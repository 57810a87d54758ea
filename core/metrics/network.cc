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

void TrackedGraph::Keep(State& state, std::span<const uint64_t> hashes) {
  std::vector<uint32_t> degrees(graph_.users());
  std::vector<UserId> targets;
  targets.reserve(graph_.links());
  for (UserId user = 0; user < graph_.users(); ++user) {
    degrees[user] = graph_.degrees(user).out;
    for (const UserId target : graph_.out(user)) targets.push_back(target);
  }
  state.Keep("out_degrees", degrees);
  state.Keep("targets", targets);
  if (state.restoring()) {
    Batch batch = {.arrivals = hashes.first(degrees.size()), .added = {}, .removed = {}};
    batch.added.reserve(targets.size());
    for (UserId user = 0; user < degrees.size(); ++user) {
      for (uint32_t i = 0; i < degrees[user]; ++i)
        batch.added.push_back({user, targets[batch.added.size()]});
    }
    Apply(std::move(batch));
  }
  for (Tracker* tracker : trackers_) tracker->Keep(graph_, state);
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
