#include "core/predict/factor/dense.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "hwy/highway.h"
#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/parallel_reduce.h"

extern "C" char* openblas_get_corename();

namespace linkloop {
namespace {

constexpr Index kRowsAProduct = 1024;

}  // namespace

std::string ProcessorKind() {
  return absl::StrCat(hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()),
                      " with OpenBLAS for ", openblas_get_corename());
}

void ForEachBlock(Index rows, absl::FunctionRef<void(Index, Index)> work) {
  tbb::parallel_for(Index{0}, rows, kRowsAProduct,
                    [&](Index first) { work(first, std::min(kRowsAProduct, rows - first)); });
}

Eigen::MatrixXd Gram(const Factors& a) {
  const Eigen::MatrixXd lower = tbb::parallel_deterministic_reduce(
      tbb::blocked_range<Index>(0, a.rows(), 4 * kRowsAProduct),
      Eigen::MatrixXd(Eigen::MatrixXd::Zero(a.cols(), a.cols())),
      [&](const tbb::blocked_range<Index>& rows, Eigen::MatrixXd sum) {
        Eigen::MatrixXf part = Eigen::MatrixXf::Zero(a.cols(), a.cols());
        part.selfadjointView<Eigen::Lower>().rankUpdate(
            a.middleRows(rows.begin(), rows.end() - rows.begin()).transpose());
        return sum += part.cast<double>();
      },
      [](Eigen::MatrixXd one, const Eigen::MatrixXd& other) { return one += other; });
  return lower.selfadjointView<Eigen::Lower>();
}

void MultiplyRows(const FactorView& a, const FactorView& b, float* products, Index stride) {
  Eigen::Map<Factors, 0, Eigen::OuterStride<>>(products, a.rows(), b.rows(),
                                               Eigen::OuterStride<>(stride))
      .noalias() = a * b.transpose();
}

Eigen::MatrixXd InverseRoot(const Eigen::MatrixXd& matrix) {
  return matrix.llt().matrixU().solve(Eigen::MatrixXd::Identity(matrix.rows(), matrix.rows()));
}

void MultiplyByUpper(const Eigen::MatrixXd& upper, Factors& a) {
  // Row-major rows are column-major columns, and the product is formed in place.
  Eigen::MatrixXf factor = upper.cast<float>();
  ForEachBlock(a.rows(), [&](Index first, Index count) {
    int size = static_cast<int>(a.cols());
    int rows = static_cast<int>(count);
    float one = 1;
    strmm_("L", "U", "T", "N", &size, &rows, &one, factor.data(), &size, &a(first, 0), &size);
  });
}

}  // namespace linkloop
