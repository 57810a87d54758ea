#include "core/predict/factor/spectral_features.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/predict/factor/row_kernels.h"

namespace linkloop {
namespace {

constexpr double kMostSteps = 60;
constexpr float kShift = 0.3F;  // Favours the positive eigenvalues, which are the communities.

}  // namespace

Factors SpectralFeatures::Of(const Graph& graph, double changed, Draws draws) {
  const Index users = graph.users();
  const Index known = vectors_.rows();
  vectors_.conservativeResize(users, kWidth);
  const float noise = (known == 0 ? 1 : 0.1F) / std::sqrt(static_cast<float>(users));
  Eigen::VectorXf scales(users);
  size_t most = 0;
  double mean = 1e-6;
  for (UserId user = 0; user < users; ++user) {
    const size_t degree = graph.neighbours(user).size();
    most = std::max(most, degree);
    mean += (scales[user] = static_cast<float>(degree)) / static_cast<double>(users);
    if (user < known) continue;
    const Draws own = draws.For(graph.hash(user));
    for (Index i = 0; i < kWidth; ++i)
      vectors_(user, i) = noise * static_cast<float>(own.Uniform(i) - 0.5);
  }
  scales = (scales.array() + static_cast<float>(mean)).sqrt().inverse();

  const std::vector<float> ones(most, 1);
  Factors rows(users, kWidth);
  const double steps = known == 0 ? kMostSteps : std::min(kMostSteps, 1 + kMostSteps * changed);
  for (int step = 0; step < std::lround(steps); ++step) {
    ForEachBlock(users, [&](Index first, Index count) {
      rows.middleRows(first, count) =
          scales.segment(first, count).asDiagonal() * vectors_.middleRows(first, count);
    });
    ForEachBlock(users, [&](Index first, Index count) {
      Eigen::Matrix<float, 1, kWidth> sum;
      for (Index user = first; user < first + count; ++user) {
        const Users others = graph.neighbours(user);
        CombineRows({rows.data(), kWidth, others}, ones.data(), sum.data());
        auto row = vectors_.row(user).head<kWidth>();
        // A trace of noise stays, from which a vector that has died away can grow again.
        row = scales[user] * sum + kShift * row;
        row[static_cast<Index>(graph.hash(user) % kWidth)] += 1e-12F;
      }
    });
    Eigen::MatrixXd gram = Gram(vectors_);
    gram.diagonal() *= 1 + 1e-5;  // Dependent columns shrink, rather than blow up round-off.
    gram.diagonal().array() += 1e-30;
    MultiplyByUpper(InverseRoot(gram), vectors_);
  }
  ForEachBlock(users, [&](Index first, Index count) {
    for (Index user = first; user < first + count; ++user) {
      const float length = graph.neighbours(user).empty() ? 0 : vectors_.row(user).norm();
      rows.row(user) = vectors_.row(user) * (length > 1e-15F ? 1 / length : 0);
    }
  });
  return rows;
}

}  // namespace linkloop
