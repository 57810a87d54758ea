// Scores that are sums over walks, each walk weighted by a product over the users on it.
//
// A walk u -> w1 -> ... -> wk -> v adds start(u) gain(w1) ... gain(wk) worth(v) to the score of v
// for u. All the walk and path predictors have this form.

#ifndef LINKLOOP_CORE_PREDICT_WALK_WALK_H_
#define LINKLOOP_CORE_PREDICT_WALK_WALK_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "absl/status/statusor.h"
#include "core/graph/adjacency.h"
#include "core/graph/graph.h"

namespace linkloop {

struct Walk {
  using Weight = std::function<double(UserId)>;

  Weight start;
  Weight gain;
  Weight worth;
  Side side = kOut;  // The links that it follows.

  // If not 0, only walks of 2 to this many links count.
  uint32_t longest = 0;

  // If set, every second link is followed backwards. A user who is reached so has this gain, and
  // no worth.
  Weight gain_backwards{};

  // If not 0, a walk that ends at a user without links jumps, and goes on with this share of its
  // weight. The scores for one user then sum to 1.
  double jump = 0;
  // Whether it jumps back to where it started. Otherwise it jumps to anyone alike.
  bool jumps_back = false;
};

// A walk laid out on one graph. A state is a user at whom walks can arrive, and the direction in
// which they did.
class WalkGraph {
 public:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

  WalkGraph(const Graph& graph, const Walk& walk);

  // For each state, the sum over the walks from it of their gains times the `value` of their last
  // state, to this relative error in all. Fails if the sums do not settle.
  absl::StatusOr<std::vector<double>> SumsFrom(const std::vector<double>& value,
                                               double error) const;

  // For each state, the sum over the walks to it from all users, of their start and gains.
  std::vector<double> SumsTo(const Graph& graph, const Walk& walk, double error) const;

  uint32_t states() const { return next.lists(); }

  // By user: the state in which they can be recommended.
  std::vector<uint32_t> state_of;

  // By state. Those reached backwards come first. Within each kind they are by falling in-degree,
  // which keeps the busiest together in the cache and the lengths of loops predictable.
  std::vector<UserId> user;
  std::vector<double> gain;  // 0 if no walk goes on.
  std::vector<double> worth;
  Adjacency next;
  uint32_t backward_states = 0;
  uint32_t longest = 0;
  Side side;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_WALK_H_
