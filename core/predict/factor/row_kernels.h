// The SIMD loops over some rows of a matrix, for products with a sparse one.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_ROW_KERNELS_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_ROW_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace linkloop {

// Some rows of a row-major matrix.
struct ChosenRows {
  const float* matrix;
  size_t width;
  std::span<const uint32_t> rows;
};

// sum = the sum over i of weights[i] times row i.
void CombineRows(ChosenRows chosen, const float* weights, float* sum);

// dots[i] = row i . vector.
void DotRows(ChosenRows chosen, const float* vector, float* dots);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_ROW_KERNELS_H_
