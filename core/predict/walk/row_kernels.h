// The SIMD loops of WalkRows.

#ifndef LINKLOOP_CORE_PREDICT_WALK_ROW_KERNELS_H_
#define LINKLOOP_CORE_PREDICT_WALK_ROW_KERNELS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/adjacency.h"

namespace linkloop {

inline constexpr size_t kRowLanes = 16;
inline constexpr uint32_t kRowBlock = 16;  // The states that share a row of peaks.

struct alignas(64) Row : std::array<float, kRowLanes> {};

// A walk's first link.
struct Inflow {
  uint32_t state;
  uint32_t lane;
};

// All by state, but the last two.
struct RowGraph {
  Adjacency previous;
  std::vector<float> gain;
  std::vector<float> worth;
  std::vector<float> shared;
  std::vector<uint32_t> passing;  // The states with a gain, ascending.
  uint32_t first_scored = 0;
};

struct Rise {
  Row sum{};                // Over all states.
  bool any_jumped = false;  // Whether an entry rose by over a thousandth of itself.
  bool any_lost = false;    // Whether one was too small to keep.
};

// In both, the inflows are of size `unit`, ascend by state, and end with one beyond all states.
// The rows end with an empty one beyond all states.

// Sets each row of `to`, which may be `from`, to the state's gain times all that arrives there.
Rise SweepRows(const RowGraph& graph, std::span<const Inflow> inflows, float unit,
               std::span<const Row> from, std::span<Row> to);

// Sets each score to the state's worth times all that arrives, plus `jumps` times its shared score.
void ScoreRows(const RowGraph& graph, std::span<const Inflow> inflows, float unit,
               std::span<const Row> rows, const Row& jumps, std::span<Row> scores,
               std::span<Row> block_peaks);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_ROW_KERNELS_H_
