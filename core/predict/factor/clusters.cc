#include "core/predict/factor/clusters.h"

#include <algorithm>
#include <cmath>

#include "core/predict/drawn_order.h"

namespace linkloop {
namespace {

constexpr float kRadiusSlack =
    0.01F;  // Of the spread. It keeps ties inside a radius despite round-off.
constexpr Index kCentresAProduct = 64;

}  // namespace

Clusters::Clusters(const Graph& graph, FactorView features)
    : graph_(graph), features_(features), place_(graph.users(), -1), radii_(graph.users()) {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(features.cols());
  Eigen::ArrayXd squares = sums;
  for (UserId user = 0; user < graph.users(); ++user) {
    sums += features.row(user).transpose().array().cast<double>();
    squares += features.row(user).transpose().array().cast<double>().square();
    if (graph.in(user).empty()) continue;
    place_[user] = static_cast<int32_t>(centres_.size());
    centres_.push_back(user);
  }
  const double variance = (squares / graph.users() - (sums / graph.users()).square()).sum();
  if (variance > 1e-12) spread_ = static_cast<float>(std::sqrt(2 * variance));

  // Least squares for each feature, drawn towards 1 as if by one more member, an average one.
  using Row = Eigen::Array<float, 1, Eigen::Dynamic>;
  const Row ridge = (squares / graph.users() + 1e-12).cast<float>().transpose();
  shapes_.resize(std::ssize(centres_), features.cols());
  ForEachBlock(shapes_.rows(), [&](Index first, Index count) {
    Row sum(ridge.size());
    Row square(ridge.size());
    for (Index place = first; place < first + count; ++place) {
      const UserId centre = centres_[place];
      sum.setZero();
      square = ridge;
      for (const UserId member : graph.in(centre)) {
        sum += features.row(member).array();
        square += features.row(member).array().square();
      }
      shapes_.row(place) = (features.row(centre).array() * sum + ridge) / square;
      double total = 0;
      for (const UserId member : graph.in(centre)) total += Distance(member, centre);
      radii_[centre] = static_cast<float>(total / static_cast<double>(graph.in(centre).size()));
    }
  });
}

float Clusters::Distance(UserId i, UserId j) const {
  if (place_[j] < 0) return (features_.row(i) - features_.row(j)).norm();
  return (shapes_.row(place_[j]).cwiseProduct(features_.row(i)) - features_.row(j)).norm();
}

// |W * F_k - F_j|^2 = W^2 . F_k^2 - 2 (W * F_j) . F_k + |F_j|^2, which is a matrix product.
std::vector<float> Clusters::Shares(Draws draws) const {
  const uint32_t users = graph_.users();
  const std::vector<uint64_t> drawn = DrawnOrder(graph_, draws);
  const Index width = features_.cols();
  Factors sample(std::min(users, kSampled), 2 * width);
  for (Index k = 0; k < sample.rows(); ++k) {
    const auto row = features_.row(static_cast<UserId>(drawn[k]));
    sample.row(k).head(width) = row.cwiseAbs2();
    sample.row(k).tail(width) = row;
  }
  const auto sampled = static_cast<float>(sample.rows());
  const float least = std::max(static_cast<float>(std::log(users) / users), 1 / sampled);

  std::vector<float> shares(users, 1);
  ForEachBlock(shapes_.rows(), [&](Index block, Index count) {
    Factors centres(kCentresAProduct, 2 * width);
    Factors products(kCentresAProduct, sample.rows());
    for (Index first = block; first < block + count; first += kCentresAProduct) {
      const Index size = std::min(kCentresAProduct, block + count - first);
      for (Index i = 0; i < size; ++i) {
        const auto shape = shapes_.row(first + i);
        centres.row(i).head(width) = shape.cwiseAbs2();
        centres.row(i).tail(width) = -2 * shape.cwiseProduct(features_.row(centres_[first + i]));
      }
      MultiplyRows(Rows(centres, 0, size), Rows(sample, 0, sample.rows()), products.data(),
                   products.cols());
      for (Index i = 0; i < size; ++i) {
        const UserId centre = centres_[first + i];
        const float radius = radii_[centre] + kRadiusSlack * spread_;
        const float limit = radius * radius - features_.row(centre).squaredNorm();
        int inside = 0;
        for (const float product : std::span(&products(i, 0), products.cols()))
          inside += product <= limit ? 1 : 0;
        shares[centre] = std::max(least, static_cast<float>(inside) / sampled);
      }
    }
  });
  return shares;
}

std::vector<float> LinkWeights(const Graph& graph, const std::vector<float>& shares) {
  std::vector<float> weights(graph.users(), 1);
  const auto mean_over_links = [&](auto value) {
    double sum = 0;
    for (UserId user = 0; user < graph.users(); ++user) {
      if (const uint32_t links = graph.degrees(user).in; links > 0)
        sum += double{value(user)} * links;
    }
    return static_cast<float>(sum / graph.links());
  };
  if (graph.links() == 0) return weights;
  const float typical = std::exp(mean_over_links([&](UserId j) { return std::log(shares[j]); }));
  for (UserId j = 0; j < graph.users(); ++j)
    weights[j] = std::clamp(std::sqrt(typical / shares[j]), 0.5F, 2.0F);
  const float mean = mean_over_links([&](UserId j) { return weights[j]; });
  for (float& weight : weights) weight /= mean;
  return weights;
}

}  // namespace linkloop
