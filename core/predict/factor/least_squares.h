// Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008), which minimises
//
//     sum over links of c_v (1 - x_u . y_v)^2 + sum over other pairs of (x_u . y_v)^2
//         + lambda (|X|^2 + |Y|^2).
//
// The side that is held fixed is first whitened: its rows become Z, in coordinates where
// Y'Y + lambda I is the identity. A row of the other side is then Z_u' d, where Z_u has the rows
// that it links to and (I + diag(c - 1) Z_u Z_u') d = c. That system has one unknown a link and a
// condition number of at most c, so a few conjugate gradient steps solve it. Rows are never turned
// back; only the matrix that measures their length follows the change of coordinates.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_LEAST_SQUARES_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_LEAST_SQUARES_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/predict/factor/dense.h"
#include "core/predict/factor/twins.h"
#include "core/state.h"

namespace linkloop {

class LeastSquares {
 public:
  struct Options {
    uint32_t rank = 0;
    double lambda = 0;
    double confidence = 1;  // Times a target's weight, it is c. Either all c are 1, or all above.
    double tolerance =
        0;  // A fit ends when half a sweep lowers the objective by less than this share.
  };

  // Starts from the last fit, if there was one. `weights` are by user, or empty for 1.
  // `on_sweep` is called before each sweep, with the number of those that are done.
  void Fit(
      const Graph& graph, Options options, std::span<const float> weights, Draws draws,
      absl::FunctionRef<void(uint32_t)> on_sweep = [](uint32_t) {});

  // The score of v for u is the product of u's SourceRow() and the row of v's twins, over their
  // scale. Those who have no row score 0.
  const Twins& targets() const { return matrix_->targets; }
  const Factors& target_rows() const { return targets_; }
  void SourceRow(UserId user, float* row) const;

  // Whether a product means anything. Between blocks of the matrix the best one at a free rank is
  // 0, and what a fit leaves there depends on its seed. So does what is left of a factor that dies
  // away.
  bool Trusts(UserId source, UserId target, float product) const {
    return matrix_->sources.block[source] == matrix_->targets.block[target] &&
           std::abs(product) > 1e-5F;
  }

  double objective() const { return objective_; }
  uint32_t sweeps() const { return sweeps_; }

  // What the next fit starts from.
  void Keep(State& state);

 private:
  Twins& last_targets() { return matrix_ ? matrix_->targets : restored_targets_; }
  double SetConfidences(const Graph& graph, std::span<const float> weights);
  void Carry(const Graph& graph, const Twins& before, Draws draws);
  double Whiten(Factors& rows);
  double Solve(bool for_sources, const Factors& fixed, float error, std::vector<float>& duals,
               Factors& rows) const;
  double SolveRow(bool of_source, uint32_t group, const Factors& fixed, float error, float* duals,
                  float* row) const;

  Options options_;
  std::optional<TwinMatrix> matrix_;
  Twins restored_targets_;
  std::vector<float> confidences_;  // By the targets' twins.
  Factors targets_;
  // W'W, where the rows in hand are the true factors times W.
  Eigen::MatrixXd metric_;
  double objective_ = 0;
  uint32_t sweeps_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_LEAST_SQUARES_H_
