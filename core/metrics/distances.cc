#include "core/metrics/distances.h"

#include <algorithm>
#include <cmath>

#include "core/metrics/distance/search.h"
#include "core/metrics/distance/survey.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/parallel_invoke.h"

namespace linkloop {
namespace {

// Tables take a byte for each source and reached user, which is quadratic if all are sources.
bool TablesFit(size_t sources, size_t users) {
  return sources <= 1024 || sources * users <= 256'000'000;
}

}  // namespace

// Only speed hangs on this: both ways give the same numbers.
bool Distances::WorthRepairing(const Graph& graph, const Batch& batch) const {
  return TablesFit(sources_.users().size(), graph.users()) &&
         5 * batch.added.size() + 100 * batch.removed.size() < graph.links();
}

void Distances::UpdateGroups(const Graph& graph, const Batch& batch) {
  groups_.resize((sources_.users().size() + kLanes - 1) / kLanes);
  const bool repair = WorthRepairing(graph, batch);
  tbb::parallel_for(size_t{0}, groups_.size(), [&](size_t index) {
    const Users rest = sources_.users().subspan(index * kLanes);
    const Users lanes = rest.first(std::min(kLanes, rest.size()));
    auto& [table, reach] = groups_[index];
    if (repair && reach.longest() <= HopTable::kLongest) {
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

void Distances::CountOutDegrees(const Graph& graph, const Change& change) {
  for (const Touch& touch : change.touched()) {
    const uint32_t degree = graph.degrees(touch.user).out;
    if (by_out_degree_.size() <= degree) by_out_degree_.resize(degree + 1);
    --by_out_degree_[touch.before.out];
    ++by_out_degree_[degree];
  }
  while (by_out_degree_.size() > 1 && by_out_degree_.back() == 0) by_out_degree_.pop_back();
}

void Distances::Estimate(const Graph& graph) {
  std::vector<Searched> searched(sources_.users().size());
  for (size_t source = 0; source < searched.size(); ++source)
    searched[source] = {sources_.users()[source], SumsOf(source)};
  estimate_ = exact(graph) ? PathEstimate{.sums = SumOf(searched)}
                           : SurveyPaths(graph, covariates_, sources_, searched,
                                         /*most_out_links=*/by_out_degree_.size() - 1);
}

void Distances::Update(const Graph& graph, const Change& change) {
  if (change.touched().empty() && change.batch().arrivals.empty()) return;
  sources_.AddUsers(graph, change.first_arrival());
  CountOutDegrees(graph, change);
  tbb::parallel_invoke([&] { UpdateGroups(graph, change.batch()); },
                       [&] {
                         if (!exact(graph)) covariates_.Update(graph, change);
                       });
  Estimate(graph);
}

void Distances::Measure(const Graph& graph, Readings& readings) const {
  if (graph.users() < 2) return;
  const double all_pairs = static_cast<double>(graph.users()) * (graph.users() - 1);
  const PathSums& sums = estimate_.sums;
  // A regression can overshoot what is possible.
  const double pairs = std::clamp<double>(sums.pairs, graph.links(), all_pairs);
  readings["reciprocal_distance"] =
      std::clamp<double>(sums.reciprocal, graph.links(), pairs) / all_pairs;
  readings["reciprocal_distance_se"] = std::sqrt(estimate_.variance) / all_pairs;
  readings["reachable_share"] = pairs / all_pairs;
  if (pairs == 0) return;
  readings["mean_distance"] = std::clamp<double>(sums.hops / pairs, 1, sums.longest);
  readings["diameter"] = sums.longest;
}

void Distances::Keep(const Graph& graph, State& state) {
  covariates_.Keep(graph, state);
  if (state.restoring()) Estimate(graph);
}

double Distances::MeanEccentricity() const {
  double sum = 0;
  for (size_t source = 0; source < sources_.users().size(); ++source) sum += SumsOf(source).longest;
  return sum / static_cast<double>(sources_.users().size());
}

}  // namespace linkloop
