#include "core/predict/factor/dense.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/status.h"
#include "hwy/highway.h"
#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/parallel_reduce.h"
#include "oneapi/tbb/task_arena.h"

extern "C" {
void openblas_set_num_threads(int threads);
int openblas_get_parallel();
char* openblas_get_corename();
[[gnu::weak]] int blas_thread_shutdown_();  // Only the threaded builds have it.
}

namespace linkloop {
namespace {

constexpr Index kRowsAProduct = 1024;

// oneTBB owns the threads, and the split that OpenBLAS would make of a sum changes its last digits.
// The threads that it starts on loading would only spin.
[[gnu::constructor]] void KeepBlasOnOneThread() {
  openblas_set_num_threads(1);
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
}

}  // namespace

std::string ProcessorKind() {
  return absl::StrCat(hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()),
                      " with OpenBLAS for ", openblas_get_corename());
}

absl::Status CheckBlas() {
  if (openblas_get_parallel() != 0 || tbb::this_task_arena::max_concurrency() == 1)
    return absl::OkStatus();
  return Invalid(
      "this is a serial build of OpenBLAS, which gives wrong products when two threads call it; ",
      "install a threaded one, such as libopenblas0-pthread, or give --threads 1");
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
