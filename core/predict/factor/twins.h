// The adjacency matrix without its empty and repeated rows and columns.
//
// Users with the same out-links get the same factors, and so do those with the same in-links. On
// Twitter most users are such twins. A row that stands for m users is scaled by the root of m,
// which keeps all sums of squares, and so the singular values.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_TWINS_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_TWINS_H_

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/graph/adjacency.h"
#include "core/graph/graph.h"

namespace linkloop {

// The rows, or the columns.
struct Twins {
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

  uint32_t count() const { return members.lists(); }

  std::vector<uint32_t> of;     // By user, or kNone.
  std::vector<uint32_t> block;  // By user, or kNone. Blocks share no row or column.
  Adjacency members;            // Ascending.
  std::vector<float> scale;
  Adjacency links;  // To the other side's.
};

struct TwinMatrix {
  // Columns of unequal `weights`, which are by user or empty, stay apart. Leaves out each block
  // that has at most `negligible` links.
  TwinMatrix(const Graph& graph, std::span<const float> weights, double negligible);

  Twins sources;
  Twins targets;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_TWINS_H_
