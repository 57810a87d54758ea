#include "core/predict/factor/least_squares.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/predict/factor/row_kernels.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

constexpr uint32_t kMostSweeps = 500;

// The first sweep of a warm fit mostly gains by fitting the changed links, which one sweep settles.
// So it may gain this much and still be the last.
constexpr double kLocalGain = 0.002;

// While a fit has taken fewer operations than this, it aims at full precision.
constexpr double kCheapWork = 3e8;

// The length of a whitened row of noise, summed in squares over all rows. Without noise a dimension
// or a part of the graph that is 0 would stay so.
constexpr float kNewNoise = 0.03F;
constexpr float kOldNoise = 0.0003F;

using Vector = Eigen::Map<Eigen::VectorXf>;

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
  const Eigen::MatrixXd root = InverseRoot(metric_);
  metric.topLeftCorner(old_rank, old_rank) = root * root.transpose();
  metric_ = std::move(metric);
}

// Leaves the metric of the rows that will be solved against these, and returns lambda |Y|^2.
double LeastSquares::Whiten(Factors& rows) {
  const Eigen::MatrixXd gram = Gram(rows) + options_.lambda * metric_;
  const Eigen::MatrixXd inverse = InverseRoot(gram);
  MultiplyByUpper(inverse, rows);
  // R M^-1 R', where R' R is the Gram matrix and so R' is that times R^-1.
  const Eigen::MatrixXd root = InverseRoot(metric_).transpose() * (gram * inverse);
  metric_ = root.transpose() * root;
  return options_.lambda * (metric_.trace() - options_.lambda * static_cast<double>(rows.cols()));
}

// Returns the row's part of the objective. The unknowns are d over the roots of c - 1, which makes
// the system symmetric.
double LeastSquares::SolveRow(bool of_source, uint32_t group, const Factors& fixed, float error,
                              float* duals, float* row) const {
  const Twins& side = of_source ? matrix_->sources : matrix_->targets;
  const Twins& other = of_source ? matrix_->targets : matrix_->sources;
  const Adjacency::List links = side.links[group];
  const auto size = static_cast<Index>(links.size());
  thread_local std::vector<float> room;
  room.resize(std::max<size_t>(room.size(), 4 * size + fixed.cols()));
  Vector roots(room.data(), size);
  Vector residual(room.data() + size, size);
  Vector direction(room.data() + 2 * size, size);
  Vector image(room.data() + 3 * size, size);
  Vector combined(room.data() + 4 * size, fixed.cols());
  Vector dual(duals, size);
  Vector solution(row, fixed.cols());
  const ChosenRows chosen = {fixed.data(), static_cast<size_t>(fixed.cols()), links};
  const auto multiply = [&](const Vector& vector) {
    image = roots.cwiseProduct(vector);
    CombineRows(chosen, image.data(), combined.data());
    DotRows(chosen, combined.data(), image.data());
    image = vector + roots.cwiseProduct(image);
  };

  for (Index i = 0; i < size; ++i) residual[i] = side.scale[group] * other.scale[links[i]];
  if (options_.confidence == 1) {
    CombineRows(chosen, residual.data(), row);
    return double{residual.squaredNorm()} - solution.squaredNorm();
  }
  double constant = 0;
  for (Index i = 0; i < size; ++i) {
    const float confidence = confidences_[of_source ? links[i] : group];
    roots[i] = std::sqrt(confidence - 1);
    constant += residual[i] * residual[i] * confidence / (confidence - 1);
    residual[i] *= confidence / roots[i];
  }
  const float enough = error * error * residual.squaredNorm();
  solution.setZero();
  if (size <= 2) dual.setZero();  // Then exact in as many steps as a warm start would take.
  if (dual[0] != 0) {
    multiply(dual);
    residual -= image;
    solution = combined;
  }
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
  return double{solution.squaredNorm()} + (residual + dual).squaredNorm() - constant;
}

double LeastSquares::Solve(bool for_sources, const Factors& fixed, float error,
                           std::vector<float>& duals, Factors& rows) const {
  const Twins& side = for_sources ? matrix_->sources : matrix_->targets;
  rows.resize(side.count(), fixed.cols());
  duals.resize(side.links.entries());
  std::vector<double> parts(side.count());
  tbb::parallel_for(uint32_t{0}, side.count(), [&](uint32_t i) {
    parts[i] = SolveRow(for_sources, i, fixed, error, &duals[side.links.start(i)], &rows(i, 0));
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

// Returns the objective of the links that the matrix leaves out.
double LeastSquares::SetConfidences(const Graph& graph, std::span<const float> weights) {
  confidences_.resize(matrix_->targets.count());
  double left_out = 0;
  for (UserId user = 0; user < graph.users(); ++user) {
    const double confidence = options_.confidence * (weights.empty() ? 1 : weights[user]);
    if (const uint32_t group = matrix_->targets.of[user]; group != Twins::kNone) {
      confidences_[group] = static_cast<float>(confidence);
    } else {
      left_out += confidence * graph.degrees(user).in;
    }
  }
  return left_out;
}

void LeastSquares::Fit(const Graph& graph, Options options, std::span<const float> weights,
                       Draws draws, absl::FunctionRef<void(uint32_t)> on_sweep) {
  options_ = options;
  const Twins before = std::move(last_targets());
  // No singular value of such a block, weighted by c, exceeds lambda, so its best factors are 0.
  const double surest = options.confidence * (weights.empty() ? 1 : std::ranges::max(weights));
  const TwinMatrix& matrix = matrix_.emplace(graph, weights, std::pow(options.lambda / surest, 2));
  const double left_out = objective_ = SetConfidences(graph, weights);
  sweeps_ = 0;
  if (matrix.sources.count() == 0) {
    targets_.resize(0, 0);
    return metric_.resize(0, 0);
  }
  const bool warm = targets_.size() > 0;
  Carry(graph, before, draws);
  const auto rank = static_cast<double>(targets_.cols());
  const double work = rank * rank * (2.0 * (matrix.sources.count() + matrix.targets.count())) +
                      rank * (40.0 * static_cast<double>(matrix.sources.links.entries())) +
                      rank * rank * rank * 10;
  Factors sources;
  std::vector<float> source_duals;
  std::vector<float> target_duals;
  double penalty = Whiten(targets_);
  for (bool settled = false; !settled && sweeps_ < kMostSweeps;) {
    on_sweep(sweeps_);
    const bool cheap = ++sweeps_ * work < kCheapWork;
    const double tolerance = cheap ? std::min(options.tolerance, 1e-7) : options.tolerance;
    const auto error = static_cast<float>(std::sqrt(tolerance));
    const double halfway = left_out + penalty + Solve(true, targets_, error, source_duals, sources);
    penalty = Whiten(sources);
    objective_ = left_out + penalty + Solve(false, sources, error, target_duals, targets_);
    penalty = Whiten(targets_);
    const double allowed = warm && sweeps_ == 1
                               ? std::max(tolerance, std::min(20 * tolerance, kLocalGain))
                               : tolerance;
    settled = halfway - objective_ <= allowed * objective_;
  }
}

void LeastSquares::SourceRow(UserId user, float* row) const {
  const uint32_t group = matrix_->sources.of[user];
  if (group == Twins::kNone) return std::fill(row, row + targets_.cols(), 0.0F);
  std::vector<float> duals(matrix_->sources.links[group].size());
  SolveRow(/*of_source=*/true, group, targets_, 1e-3F, duals.data(), row);
  Vector(row, targets_.cols()) /= matrix_->sources.scale[group];
}

void LeastSquares::Keep(State& state) {
  state.Keep("twins", last_targets().of);
  state.Keep("scales", last_targets().scale);
  state.KeepMatrix("targets", targets_);
  state.KeepMatrix("metric", metric_);
}

}  // namespace linkloop
