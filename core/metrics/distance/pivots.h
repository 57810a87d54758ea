// Every user's distance to a few well-connected users, the pivots, repaired as the graph changes.
//
// Users differ in their distances mostly by whether, and how soon, they reach the graph's core.
// Searching backwards from 16 users of the core tells that for everyone, at 16 bytes a user.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_PIVOTS_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_PIVOTS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/graph/change.h"
#include "core/graph/graph.h"
#include "core/graph/user_set.h"
#include "core/state.h"

namespace linkloop {

class Pivots {
 public:
  static constexpr size_t kCount = 16;
  static constexpr uint8_t kUnreached = 255;  // Also stands for any greater distance.

  // One user's distance to each pivot.
  using Row = std::array<uint8_t, kCount>;

  // Follows a change that `graph` already holds, and adds to `changed` the users whose row may
  // differ. The first call may come at any step.
  void Update(const Graph& graph, const Change& change, UserSet& changed);

  // Keeps who the pivots are. Their distances follow from the graph.
  void Keep(const Graph& graph, State& state, UserSet& changed);

  Users users() const { return pivots_; }
  const Row& row(UserId user) const { return rows_[user]; }

 private:
  bool NeedsNewPivots(const Graph& graph, const Change& change) const;
  void SearchAfresh(const Graph& graph, UserSet& changed);
  std::vector<UserId> Forget(const Graph& graph, const Batch& batch);
  void Lower(UserId user, const Row& offer);
  void Spread(const Graph& graph, UserSet& changed);
  std::vector<UserId> TakePending();

  std::vector<UserId> pivots_;  // Ascending.
  std::vector<Row> rows_;       // By user.
  UserSet pending_;             // Those to look at in the next pass.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_PIVOTS_H_
