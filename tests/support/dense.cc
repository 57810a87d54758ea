#include "tests/support/dense.h"

#include <algorithm>
#include <cmath>

namespace linkloop {

Dense AdjacencyOf(const PlainGraph& graph, Side side) {
  Dense result(graph.users(), std::vector<double>(graph.users()));
  for (UserId user = 0; user < graph.users(); ++user) {
    for (const UserId other : graph.Neighbours(user, side)) result[user][other] = 1;
  }
  return result;
}

Dense Transposed(const Dense& a) {
  return Tabulate(a.front().size(), a.size(), [&](size_t i, size_t j) { return a[j][i]; });
}

Dense operator*(const Dense& a, const Dense& b) {
  Dense result(a.size(), std::vector<double>(b.front().size()));
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t k = 0; k < b.size(); ++k) {
      for (size_t j = 0; a[i][k] != 0 && j < b[k].size(); ++j) result[i][j] += a[i][k] * b[k][j];
    }
  }
  return result;
}

Dense Plus(const Dense& a, double scale, const Dense& b) {
  return Tabulate(a.size(), a.front().size(),
                  [&](size_t i, size_t j) { return a[i][j] + scale * b[i][j]; });
}

Dense Identity(size_t size) { return Tabulate(size, size, std::equal_to()); }

Dense Inverse(Dense a) {
  Dense result = Identity(a.size());
  for (size_t pivot = 0; pivot < a.size(); ++pivot) {
    const double scale = a[pivot][pivot];
    for (Dense* side : {&a, &result}) {
      for (double& entry : (*side)[pivot]) entry /= scale;
    }
    for (size_t row = 0; row < a.size(); ++row) {
      const double factor = row == pivot ? 0 : a[row][pivot];
      for (size_t j = 0; factor != 0 && j < a.size(); ++j) {
        a[row][j] -= factor * a[pivot][j];
        result[row][j] -= factor * result[pivot][j];
      }
    }
  }
  return result;
}

double SpectralRadiusOf(Dense a) {
  double logarithm = 0;
  for (int squarings = 0; squarings < 60; ++squarings) {
    double largest = 0;
    for (const std::vector<double>& row : a) largest = std::max(largest, std::ranges::max(row));
    if (largest == 0) return 0;
    logarithm += std::ldexp(std::log(largest), -squarings);
    a = Plus(a, 1 / largest - 1, a);
    a = a * a;
  }
  return std::exp(logarithm);
}

}  // namespace linkloop
