// Tall matrices with a row for each user, and the products that dominate their cost.
//
// Eigen hands large products to OpenBLAS, which picks its instructions when the program starts.
// Rows go in fixed blocks, one call a task, so no result depends on the number of threads.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_DENSE_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_DENSE_H_

#include <Eigen/Core>
#include <cstdint>

#include "absl/functional/function_ref.h"

namespace linkloop {

using Factors = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Eigen::Index;

// Calls `work(first, count)` for blocks of the rows, as parallel tasks.
void ForEachBlock(Index rows, absl::FunctionRef<void(Index, Index)> work);

// a' a.
Eigen::MatrixXd Gram(const Factors& a);

// a = a times the upper triangle of `upper`.
void MultiplyByUpper(const Eigen::MatrixXd& upper, Factors& a);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_DENSE_H_
