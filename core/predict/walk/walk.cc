#include "core/predict/walk/walk.h"

#include <cmath>

#include "core/predict/walk/series.h"
#include "core/sort.h"
#include "core/status.h"

namespace linkloop {
namespace {

constexpr uint32_t kMostSweeps = 20'000;
constexpr double kLargestSum = 1e200;

// Appends the users who can be reached over `side`, and returns each user's place among them.
std::vector<uint32_t> Number(const Graph& graph, Side side, std::vector<UserId>& users) {
  std::vector<uint64_t> keys;
  for (UserId user = 0; user < graph.users(); ++user) {
    const size_t degree = graph.side(user, Reversed(side)).size();
    if (degree > 0) keys.push_back(~degree << 32 | user);
  }
  Sort(keys);
  std::vector<uint32_t> places(graph.users(), WalkGraph::kNone);
  for (const uint64_t key : keys) {
    places[static_cast<UserId>(key)] = static_cast<uint32_t>(users.size());
    users.push_back(static_cast<UserId>(key));
  }
  return places;
}

}  // namespace

WalkGraph::WalkGraph(const Graph& graph, const Walk& walk)
    : longest(walk.longest), side(walk.side) {
  const Side back = Reversed(walk.side);
  std::vector<uint32_t> backward_state_of;
  if (walk.gain_backwards) backward_state_of = Number(graph, back, user);
  backward_states = static_cast<uint32_t>(user.size());
  state_of = Number(graph, walk.side, user);
  for (uint32_t state = 0; state < user.size(); ++state) {
    const bool came_backwards = state < backward_states;
    const bool goes_backwards = walk.gain_backwards && !came_backwards;
    const Users others = graph.side(user[state], goes_backwards ? back : walk.side);
    const std::vector<uint32_t>& states = goes_backwards ? backward_state_of : state_of;
    for (const UserId other : others) next.Add(states[other]);
    next.EndList();
    const Walk::Weight& gain_of = came_backwards ? walk.gain_backwards : walk.gain;
    gain.push_back(others.empty() ? 0 : gain_of(user[state]));
    worth.push_back(came_backwards ? 0 : walk.worth(user[state]));
  }
}

// Gauss-Seidel sweeps. The sums only rise, towards their limit.
absl::StatusOr<std::vector<double>> WalkGraph::SumsFrom(const std::vector<double>& value,
                                                        double error) const {
  std::vector<double> sums(states());
  std::vector<double> arriving = value;
  Series series;
  for (uint32_t sweep = 1; sweep <= kMostSweeps; ++sweep) {
    // The sweeps of a walk with a limit must not overtake it.
    const std::vector<double> before = longest > 0 ? arriving : std::vector<double>();
    const double* const known = longest > 0 ? before.data() : arriving.data();
    double rise = 0;
    for (uint32_t state = 0; state < states(); ++state) {
      double sum = 0;
      for (const uint32_t other : next[state]) sum += known[other];
      rise += sum - sums[state];
      sums[state] = sum;
      arriving[state] = value[state] + gain[state] * sum;
    }
    if (!(rise < kLargestSum)) break;
    series.Add(rise);
    if (longest > 0 ? sweep + 1 >= longest : series.Within(error)) return sums;
  }
  return Invalid("its sums over walks grow too large, or settle too slowly");
}

std::vector<double> WalkGraph::SumsTo(const Graph& graph, const Walk& walk, double error) const {
  std::vector<double> waiting(states());
  for (UserId source = 0; source < graph.users(); ++source) {
    const Users others = graph.side(source, walk.side);
    const double start = others.empty() ? 0 : walk.start(source);
    for (const UserId other : others) waiting[state_of[other]] += start;
  }
  // Each sweep takes one link, so that users who are placed alike get equal sums.
  std::vector<double> sums(states());
  std::vector<double> arrived(states());
  for (Series series; true;) {
    arrived.swap(waiting);
    double rise = 0;
    for (uint32_t state = 0; state < states(); ++state) {
      const double amount = std::exchange(arrived[state], 0);
      sums[state] += amount;
      rise += amount;
      for (const uint32_t other : next[state]) waiting[other] += gain[state] * amount;
    }
    series.Add(rise);
    if (series.Within(error)) return sums;
  }
}

}  // namespace linkloop
