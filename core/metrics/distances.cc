#include "core/metrics/distances.h"

#include <algorithm>
#include <cmath>

#include "core/metrics/distance/search.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

// Tables take a byte for each source and reached user, which is quadratic if all are sources.
bool TablesFit(size_t sources, size_t users) {
  return sources <= 1024 || sources * users <= 256'000'000;
}

}  // namespace

void Distances::Sample(const Graph& graph, UserId first_arrival) {
  for (UserId user = first_arrival; user < graph.users(); ++user) {
    const uint64_t draw = draws_.Bits(graph.hash(user));
    if (sources_.size() < wanted_) {
      by_draw_.emplace(draw, sources_.size());
      sources_.push_back(user);
    } else if (const auto [largest, index] = by_draw_.top(); draw < largest) {
      by_draw_.pop();
      by_draw_.emplace(draw, index);
      sources_[index] = user;
    }
  }
  groups_.resize((sources_.size() + kLanes - 1) / kLanes);
}

// Only speed hangs on this: both ways give the same numbers.
bool Distances::WorthRepairing(const Graph& graph, const Batch& batch) const {
  return TablesFit(sources_.size(), graph.users()) &&
         5 * batch.added.size() + 100 * batch.removed.size() < graph.links();
}

void Distances::Update(const Graph& graph, const Change& change) {
  const Batch& batch = change.batch();
  if (change.touched().empty() && batch.arrivals.empty()) return;
  Sample(graph, change.first_arrival());
  for (const Touch& touch : change.touched()) {
    const uint32_t degree = graph.degrees(touch.user).out;
    if (by_out_degree_.size() <= degree) by_out_degree_.resize(degree + 1);
    --by_out_degree_[touch.before.out];
    ++by_out_degree_[degree];
  }
  while (by_out_degree_.size() > 1 && by_out_degree_.back() == 0) by_out_degree_.pop_back();
  const bool repair = WorthRepairing(graph, batch);
  tbb::parallel_for(size_t{0}, groups_.size(), [&](size_t index) {
    const Users rest = Users(sources_).subspan(index * kLanes);
    const Users lanes = rest.first(std::min(kLanes, rest.size()));
    auto& [table, reach] = groups_[index];
    if (repair && reach.depth <= HopTable::kLongest) {
      if (table == nullptr) table = std::make_unique<HopTable>();
      if (table->Repair(graph, batch, lanes)) {
        reach = table->reach();
        return;
      }
    }
    table = nullptr;
    reach = SearchFrom(graph, lanes);
  });
}

void Distances::Measure(const Graph& graph, Readings& readings) const {
  if (graph.users() < 2) return;
  const double others = graph.users() - 1;
  const auto count = static_cast<double>(sources_.size());
  const auto closeness = [&](size_t source) {
    return groups_[source / kLanes].reach.reciprocal[source % kLanes] / others;
  };
  double mean = 0;
  for (size_t source = 0; source < sources_.size(); ++source) mean += closeness(source);
  mean /= count;
  double squares = 0;
  double missed = static_cast<double>(by_out_degree_.size() - 1) / others;
  for (size_t source = 0; source < sources_.size(); ++source) {
    if (closeness(source) >= missed) missed = 0;
    squares += (closeness(source) - mean) * (closeness(source) - mean);
  }
  // If some user links to more people than any source reaches, the sample has missed the users who
  // matter and its spread is too small. The error then allows for one such user.
  squares += missed * missed;
  readings["reciprocal_distance"] = mean;
  const double unsampled = 1 - count / graph.users();
  readings["reciprocal_distance_se"] = std::sqrt(unsampled * squares / (count - 1) / count);

  double pairs = 0;
  double hops = 0;
  uint32_t depth = 0;
  for (const Group& group : groups_) {
    pairs += static_cast<double>(group.reach.pairs);
    hops += group.reach.hops;
    depth = std::max(depth, group.reach.depth);
  }
  readings["reachable_share"] = pairs / (count * others);
  if (pairs == 0) return;
  readings["mean_distance"] = hops / pairs;
  readings["diameter"] = depth;
}

double Distances::MeanEccentricity() const {
  double sum = 0;
  for (size_t source = 0; source < sources_.size(); ++source) {
    sum += groups_[source / kLanes].reach.eccentricity[source % kLanes];
  }
  return sum / static_cast<double>(sources_.size());
}

}  // namespace linkloop
