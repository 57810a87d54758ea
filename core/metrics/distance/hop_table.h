// The distances from up to kLanes sources to every user, repaired as the graph changes.
//
// A repair is the method of Ramalingam and Reps (1996) for all lanes at once. It first forgets the
// distances that have lost their last shortest path, then lowers whatever a new link, a new source
// or a forgotten user's other links can lower. Both passes go level by level and carry a bit a
// lane, so a distance changes at most twice, and only users whose distance changes are expanded.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_HOP_TABLE_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_HOP_TABLE_H_

#include <array>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "core/graph/graph.h"
#include "core/metrics/distance/kernels.h"
#include "core/metrics/distance/lanes.h"

namespace linkloop {

class HopTable {
 public:
  // A path one hop longer still differs from kUnreached, and so cannot be missed.
  static constexpr uint8_t kLongest = HopRow::kUnreached - 2;

  // Follows a batch that `graph` already holds; a new table needs none. `sources` may differ from
  // the last call's in any lane. False if a distance exceeds kLongest: the table is then useless.
  bool Repair(const Graph& graph, const Batch& batch, Users sources);

  Reach reach() const;

 private:
  bool ChangeSources(const Graph& graph, Users sources);
  bool SearchLanes(const Graph& graph, std::span<const size_t> lanes);
  HopRow& RowOf(UserId user);
  std::vector<UserId> Forget(const Graph& graph);
  bool Lower(const Graph& graph);
  bool Advance(const Graph& graph, uint8_t level, const Frontier& frontier, Wave& wave);

  // Queues a visit to `user` in each of `lanes`, one level beyond `from`.
  void Queue(const HopRow& from, LaneSet lanes, UserId user);
  void Queue(uint8_t level, const Visit& visit);
  void Set(const Visit& visit, uint8_t hops);

  std::vector<UserId> sources_;
  HopRow unreached_;            // The row of everyone who was never reached: most, on Twitter.
  std::vector<HopRow*> rows_;   // By user.
  std::vector<UserId> in_use_;  // Those with a row of their own.
  std::pmr::monotonic_buffer_resource memory_;

  // The users at each number of hops. The entry for kUnreached saves a branch and means nothing.
  std::vector<LaneCounts> counts_ = std::vector<LaneCounts>(HopRow::kUnreached + 1);
  uint8_t deepest_ = 0;  // Nobody is further away.

  std::array<Frontier, HopRow::kUnreached> queued_;  // By level.
  size_t queued_levels_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_HOP_TABLE_H_
