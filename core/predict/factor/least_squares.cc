#include "core/predict/factor/least_squares.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/predict/factor/row_kernels.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

constexpr uint32_t kMostSweeps = 500;

// While a fit has taken fewer operations than this, it aims at full precision.
constexpr double kCheapWork = 3e8;

// The length of a whitened row of noise, summed in squares over all rows. Without noise a dimension
// or a part of the graph that is 0 would stay so.
constexpr float kNewNoise = 0.03F;
constexpr float kOldNoise = 0.0003F;

using Vector = Eigen::Map<Eigen::VectorXf>;

Eigen::MatrixXd InverseOfUpper(const Eigen::LLT<Eigen::MatrixXd>& cholesky) {
  return cholesky.matrixU().solve(Eigen::MatrixXd::Identity(cholesky.rows(), cholesky.rows()));
}

}  // namespace

void LeastSquares::Carry(const Graph& graph, const Twins& before, Draws draws) {
  const Twins& now = matrix_->targets;
  const Index old_rank = targets_.cols();
  const Index rank = std::clamp<Index>(std::min(now.count(), matrix_->sources.count()),
                                       std::max<Index>(old_rank, 1), options_.rank);
  const Factors old = std::exchange(targets_, Factors(now.count(), rank));
  const float spread = std::sqrt(3.0F / static_cast<float>(now.count()));
  tbb::parallel_for(uint32_t{0}, now.count(), [&](uint32_t group) {
    const UserId user = now.members[group].front();
    const uint32_t was = user < before.of.size() ? before.of[user] : Twins::kNone;
    const float noise = old_rank == 0 ? 1 : was == Twins::kNone ? kNewNoise : kOldNoise;
    const Draws own = draws.For(graph.hash(user));
    uint64_t signs = 0;
    for (Index i = 0; i < rank; ++i, signs >>= 1) {
      if (i % 64 == 0) signs = own.Bits(i);
      targets_(group, i) = (static_cast<float>(signs & 1) - 0.5F) * std::sqrt(noise) * spread;
    }
    if (was == Twins::kNone) return;
    targets_.row(group).head(old_rank) += old.row(was) * (now.scale[group] / before.scale[was]);
  });
  // The last fit left the metric of the sources, which is the inverse of that of whitened targets.
  Eigen::MatrixXd metric = Eigen::MatrixXd::Identity(rank, rank) / options_.lambda;
  const Eigen::MatrixXd root = InverseOfUpper(metric_.llt());
  metric.topLeftCorner(old_rank, old_rank) = root * root.transpose();
  metric_ = std::move(metric);
}

// Leaves the metric of the rows that will be solved against these, and returns lambda |Y|^2.
double LeastSquares::Whiten(Factors& rows) {
  const Eigen::LLT<Eigen::MatrixXd> cholesky(Gram(rows) + options_.lambda * metric_);
  MultiplyByUpper(InverseOfUpper(cholesky), rows);
  const Eigen::MatrixXd root = metric_.llt().matrixL().solve(Eigen::MatrixXd(cholesky.matrixL()));
  metric_ = root.transpose() * root;
  return options_.lambda * (metric_.trace() - options_.lambda * static_cast<double>(rows.cols()));
}

// Returns the row's part of the objective.
double LeastSquares::SolveRow(Adjacency::List links, float scale, const Twins& other,
                              const Factors& fixed, float error, float* duals, float* row) const {
  const auto size = static_cast<Index>(links.size());
  const auto alpha = static_cast<float>(options_.alpha);
  thread_local std::vector<float> room;
  room.resize(std::max<size_t>(room.size(), 4 * size + fixed.cols()));
  Vector wanted(room.data(), size);
  Vector residual(room.data() + size, size);
  Vector direction(room.data() + 2 * size, size);
  Vector image(room.data() + 3 * size, size);
  Vector combined(room.data() + 4 * size, fixed.cols());
  Vector dual(duals, size);
  Vector solution(row, fixed.cols());
  const ChosenRows chosen = {fixed.data(), static_cast<size_t>(fixed.cols()), links};
  const auto multiply = [&](const Vector& vector) {
    CombineRows(chosen, vector.data(), combined.data());
    DotRows(chosen, combined.data(), image.data());
    image = vector + alpha * image;
  };

  for (Index i = 0; i < size; ++i) wanted[i] = (1 + alpha) * scale * other.scale[links[i]];
  residual = wanted;
  solution.setZero();
  if (size <= 2) dual.setZero();  // Then exact in as many steps as a warm start would take.
  if (dual[0] != 0) {
    multiply(dual);
    residual -= image;
    solution = combined;
  }
  const float enough = error * error * wanted.squaredNorm();
  float squares = residual.squaredNorm();
  direction = residual;
  for (int step = 0; squares > enough && step < 200; ++step) {
    multiply(direction);
    const float length = squares / direction.dot(image);
    dual += length * direction;
    solution += length * combined;
    residual -= length * image;
    const float before = std::exchange(squares, residual.squaredNorm());
    direction = residual + squares / before * direction;
  }
  image = (wanted - residual - dual) / alpha;  // The scores of the links.
  return double{solution.squaredNorm()} + options_.alpha * image.squaredNorm() -
         2.0 * wanted.dot(image) + wanted.squaredNorm() / (1 + options_.alpha);
}

double LeastSquares::Solve(const Twins& side, const Twins& other, const Factors& fixed, float error,
                           std::vector<float>& duals, Factors& rows) const {
  rows.resize(side.count(), fixed.cols());
  duals.resize(side.links.entries());
  std::vector<double> parts(side.count());
  tbb::parallel_for(uint32_t{0}, side.count(), [&](uint32_t i) {
    parts[i] = SolveRow(side.links[i], side.scale[i], other, fixed, error,
                        &duals[side.links.start(i)], &rows(i, 0));
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

void LeastSquares::Fit(const Graph& graph, Draws draws) {
  const Twins before = matrix_ ? std::move(matrix_->targets) : Twins();
  // No singular value of such a block exceeds lambda / (1 + alpha), so its best factors are 0.
  const TwinMatrix& matrix =
      matrix_.emplace(graph, std::pow(options_.lambda / (1 + options_.alpha), 2));
  objective_ = sweeps_ = 0;
  if (matrix.sources.count() == 0) {
    targets_.resize(0, 0);
    return metric_.resize(0, 0);
  }
  Carry(graph, before, draws);
  const auto rank = static_cast<double>(targets_.cols());
  const double work = rank * rank * (2.0 * (matrix.sources.count() + matrix.targets.count())) +
                      rank * (40.0 * static_cast<double>(matrix.sources.links.entries())) +
                      rank * rank * rank * 10;
  Factors sources;
  std::vector<float> source_duals;
  std::vector<float> target_duals;
  double penalty = Whiten(targets_);
  for (bool settled = false; !settled && ++sweeps_ <= kMostSweeps;) {
    const bool cheap = sweeps_ * work < kCheapWork;
    const double tolerance = cheap ? std::min(options_.tolerance, 1e-7) : options_.tolerance;
    const auto error = static_cast<float>(std::sqrt(tolerance));
    const double halfway =
        penalty + Solve(matrix.sources, matrix.targets, targets_, error, source_duals, sources);
    penalty = Whiten(sources);
    objective_ =
        penalty + Solve(matrix.targets, matrix.sources, sources, error, target_duals, targets_);
    penalty = Whiten(targets_);
    settled = halfway - objective_ <= tolerance * objective_;
  }
}

void LeastSquares::SourceRow(UserId user, float* row) const {
  const uint32_t group = matrix_->sources.of[user];
  if (group == Twins::kNone) return std::fill(row, row + targets_.cols(), 0.0F);
  const Adjacency::List links = matrix_->sources.links[group];
  std::vector<float> duals(links.size());
  SolveRow(links, 1, matrix_->targets, targets_, 1e-3F, duals.data(), row);
}

}  // namespace linkloop
