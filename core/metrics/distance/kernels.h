// The SIMD loops of the distance tracker. Highway picks the instructions when the program starts.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_KERNELS_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_KERNELS_H_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/graph/graph.h"
#include "core/graph/user_set.h"
#include "core/metrics/distance/lanes.h"

namespace linkloop {

using Settle = absl::FunctionRef<void(Visit&)>;

struct alignas(sizeof(LaneSet)) AlignedLanes : LaneSet {};

// The visits of one level of a search, merged by user. It is empty between searches.
class Wave {
 public:
  // The calling thread's, with room for the graph.
  static Wave& ForThisThread(const Graph& graph);

  void Add(const Visit& visit);

  // Adds a visit, in the same lanes, to everyone whom a visited user links to.
  void Spread(const Graph& graph, const Frontier& frontier);

  // Each of these empties the wave into `frontier`, keeping only some lanes of each visit.
  // Those that have not yet `seen` the user, who is then seen:
  void TakeUnseen(std::span<LaneSet> seen, Frontier& frontier);
  // Those in which the user's row holds `least` to `most` hops, and which `settle` then leaves. It
  // sees each such visit while the row is in the cache.
  void TakeBetween(std::span<HopRow* const> rows, uint8_t least, uint8_t most, Settle settle,
                   Frontier& frontier);

 private:
  static constexpr size_t kGroup = 32;

  template <typename Take>
  void TakeInGroups(Take take);

  std::vector<AlignedLanes> lanes_;  // By user.
  UserSet visited_;
  std::array<Visit, kGroup> group_;
};

// The number of visits in each lane.
LaneCounts CountLanes(const Frontier& frontier);

// Those of `lanes` in which the row holds `hops`.
LaneSet LanesAt(const HopRow& row, uint8_t hops, const LaneSet& lanes);

// The lanes in which a link from one user to the other gives a shorter path than the known one.
LaneSet LanesShortened(const HopRow& from, const HopRow& to);

// The lanes in which such a link lies on a shortest path.
LaneSet LanesCarried(const HopRow& from, const HopRow& to);

// The least hops among the users, lane by lane.
HopRow Nearest(std::span<HopRow* const> rows, Users users);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_KERNELS_H_
