#include "core/metrics/distance/pivots.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "core/sort.h"

namespace linkloop {
namespace {

using PivotRow = Pivots::Row;

constexpr PivotRow kReachesNone = [] {
  PivotRow row{};
  row.fill(Pivots::kUnreached);
  return row;
}();

// The compiler makes one SIMD operation of each of these loops.

PivotRow OneHopFurther(PivotRow row) {
  for (uint8_t& hops : row) hops = std::min<uint8_t>(hops, Pivots::kUnreached - 1) + 1;
  return row;
}

PivotRow Least(PivotRow row, const PivotRow& other) {
  for (size_t i = 0; i < row.size(); ++i) row[i] = std::min(row[i], other[i]);
  return row;
}

// Whether a link between users with these rows lies on a shortest path to some pivot.
bool Carries(const PivotRow& source, const PivotRow& target) {
  uint8_t any = 0;
  for (size_t i = 0; i < source.size(); ++i)
    any |= source[i] != Pivots::kUnreached && source[i] == target[i] + 1 ? 1 : 0;
  return any != 0;
}

// The distances that the user's out-links give.
PivotRow ThroughContacts(const Graph& graph, std::span<const PivotRow> rows, UserId user) {
  PivotRow nearest = kReachesNone;
  for (const UserId contact : graph.out(user)) nearest = Least(nearest, rows[contact]);
  return OneHopFurther(nearest);
}

// Many paths can pass through a user who has both many in-links and many out-links.
uint32_t Throughput(Degrees degrees) { return std::min(degrees.in, degrees.out); }

// Ascending. Ties go to the user with more links, and then to the older one.
std::vector<UserId> BestConnected(const Graph& graph) {
  using Standing = std::tuple<uint32_t, uint32_t, UserId>;
  std::priority_queue<Standing, std::vector<Standing>, std::greater<>> best;
  uint32_t least = 1;
  for (UserId user = 0; user < graph.users(); ++user) {
    const Degrees degrees = graph.degrees(user);
    if (Throughput(degrees) < least) continue;
    best.emplace(Throughput(degrees), degrees.in + degrees.out, ~user);
    if (best.size() <= Pivots::kCount) continue;
    best.pop();
    least = std::get<0>(best.top());
  }
  std::vector<UserId> users;
  for (; !best.empty(); best.pop()) users.push_back(~std::get<2>(best.top()));
  Sort(users);
  return users;
}

}  // namespace

void Pivots::Update(const Graph& graph, const Change& change, UserSet& changed) {
  const Batch& batch = change.batch();
  pending_.Reserve(graph.users());
  if (rows_.empty() || NeedsNewPivots(graph, change)) {
    const std::vector<UserId> best = BestConnected(graph);
    // A new choice costs a whole search, so it is taken only if it differs by a quarter.
    const auto is_pivot = [&](UserId user) { return std::ranges::binary_search(pivots_, user); };
    const size_t new_ones = best.size() - std::ranges::count_if(best, is_pivot);
    if (rows_.empty() || 4 * new_ones > pivots_.size()) {
      pivots_ = best;
      return SearchAfresh(graph, changed);
    }
  }
  // Only speed hangs on this: both ways give the same rows.
  if (50 * batch.removed.size() > graph.links()) return SearchAfresh(graph, changed);
  rows_.resize(graph.users(), kReachesNone);
  for (const UserId user : Forget(graph, batch)) {
    changed.adder()(user);
    Lower(user, ThroughContacts(graph, rows_, user));
  }
  for (const auto [source, target] : batch.added) Lower(source, OneHopFurther(rows_[target]));
  Spread(graph, changed);
}

void Pivots::Keep(const Graph& graph, State& state, UserSet& changed) {
  state.Keep("pivots", pivots_);
  if (state.restoring() && !rows_.empty()) SearchAfresh(graph, changed);
}

// They are reviewed on the steps of the community searches, which all arms share, and while there
// are too few, whenever someone first has links both ways.
bool Pivots::NeedsNewPivots(const Graph& graph, const Change& change) const {
  const auto qualifies = [&](const Touch& touch) {
    return Throughput(touch.before) == 0 && Throughput(graph.degrees(touch.user)) > 0;
  };
  return change.batch().reoptimise ||
         (pivots_.size() < kCount && std::ranges::any_of(change.touched(), qualifies));
}

void Pivots::SearchAfresh(const Graph& graph, UserSet& changed) {
  for (UserId user = 0; user < rows_.size(); ++user) {
    if (std::exchange(rows_[user], kReachesNone) != kReachesNone) changed.adder()(user);
  }
  rows_.resize(graph.users(), kReachesNone);
  for (size_t i = 0; i < pivots_.size(); ++i) {
    Row own = kReachesNone;
    own[i] = 0;
    Lower(pivots_[i], own);
  }
  Spread(graph, changed);
}

// Resets each distance that has lost its last shortest path, and returns the users who had any.
std::vector<UserId> Pivots::Forget(const Graph& graph, const Batch& batch) {
  for (const auto [source, target] : batch.removed) {
    if (Carries(rows_[source], rows_[target])) pending_.adder()(source);
  }
  std::vector<UserId> forgotten;
  for (std::vector<UserId> users = TakePending(); !users.empty(); users = TakePending()) {
    for (const UserId user : users) {
      const Row before = rows_[user];
      const Row possible = ThroughContacts(graph, rows_, user);
      Row& row = rows_[user];
      for (size_t i = 0; i < kCount; ++i)
        row[i] = before[i] == 0 || possible[i] <= before[i] ? before[i] : kUnreached;
      if (row == before) continue;
      forgotten.push_back(user);
      for (const UserId follower : graph.in(user)) {
        if (Carries(rows_[follower], before)) pending_.adder()(follower);
      }
    }
  }
  SortDistinct(forgotten);
  return forgotten;
}

void Pivots::Lower(UserId user, const Row& offer) {
  const Row lowered = Least(rows_[user], offer);
  if (lowered == rows_[user]) return;
  rows_[user] = lowered;
  pending_.adder()(user);
}

// Passes the lowered distances on to followers, until none changes.
void Pivots::Spread(const Graph& graph, UserSet& changed) {
  for (std::vector<UserId> users = TakePending(); !users.empty(); users = TakePending()) {
    for (const UserId user : users) {
      changed.adder()(user);
      const Row offer = OneHopFurther(rows_[user]);
      for (const UserId follower : graph.in(user)) Lower(follower, offer);
    }
  }
}

std::vector<UserId> Pivots::TakePending() {
  std::vector<UserId> users;
  pending_.Drain([&](UserId user) { users.push_back(user); });
  return users;
}

}  // namespace linkloop
