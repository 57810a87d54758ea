// Small dense matrices in plain loops, for formulas as they are printed.

#ifndef LINKLOOP_TESTS_SUPPORT_DENSE_H_
#define LINKLOOP_TESTS_SUPPORT_DENSE_H_

#include <cstddef>
#include <vector>

#include "tests/support/plain_graph.h"

namespace linkloop {

using Dense = std::vector<std::vector<double>>;

// The entry in row i and column j is `entry(i, j)`.
template <typename Entry>
Dense Tabulate(size_t rows, size_t columns, Entry entry) {
  Dense result(rows, std::vector<double>(columns));
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) result[i][j] = entry(i, j);
  }
  return result;
}

Dense AdjacencyOf(const PlainGraph& graph, Side side = kOut);
Dense Transposed(const Dense& a);
Dense operator*(const Dense& a, const Dense& b);

// a + scale b.
Dense Plus(const Dense& a, double scale, const Dense& b);

// By Gauss-Jordan elimination without pivoting, which is safe for a positive definite matrix and
// for the identity less a small nonnegative one, whose zeros it keeps exact.
Dense Inverse(Dense a);

Dense Identity(size_t size);

// By Gelfand's formula, from a power with 2^60 factors.
double SpectralRadiusOf(Dense a);

}  // namespace linkloop

#endif  // LINKLOOP_TESTS_SUPPORT_DENSE_H_
