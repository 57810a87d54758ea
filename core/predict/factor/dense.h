// Tall matrices with a row for each user, and the products that dominate their cost.
//
// Eigen hands large products to OpenBLAS, which picks its instructions when the program starts.
// Rows go in fixed blocks, one call a task, so no result depends on the number of threads.
// PrepareBlas() must come before any product.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_DENSE_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_DENSE_H_

#include <Eigen/Core>
#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"

namespace linkloop {

using Factors = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using FactorView = Eigen::Map<const Factors>;
using Eigen::Index;

inline FactorView Rows(const Factors& a, Index first, Index count) {
  return {a.data() + first * a.cols(), count, a.cols()};
}

// The instructions that Highway and OpenBLAS use here. The last digits of scores can depend on
// them.
std::string ProcessorKind();

// Calls `work(first, count)` for blocks of the rows, as parallel tasks.
void ForEachBlock(Index rows, absl::FunctionRef<void(Index, Index)> work);

// a' a.
Eigen::MatrixXd Gram(const Factors& a);

// The product of each row of `a` with each of `b`. Those of a's rows start `stride` apart.
void MultiplyRows(const FactorView& a, const FactorView& b, float* products, Index stride);

// The inverse of the upper triangular R for which R' R is this positive definite matrix.
Eigen::MatrixXd InverseRoot(const Eigen::MatrixXd& matrix);

// a = a times the upper triangle of `upper`.
void MultiplyByUpper(const Eigen::MatrixXd& upper, Factors& a);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_DENSE_H_
