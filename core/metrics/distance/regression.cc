#include "core/metrics/distance/regression.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <vector>

namespace linkloop {
namespace {

using Terms = Eigen::Vector<double, TermSums::kTerms>;
using TermMatrix = Eigen::Matrix<double, TermSums::kTerms, TermSums::kTerms>;

// Added to each term's variance, so that a term that the whole sample has alike gets no slope.
constexpr double kRidge = 1e-7;

// A sample cannot show a kind of user that is rarer than one in its size, such as the hub of a
// star. So the variance allows for one more residual, of this share of the sample's greatest value.
constexpr double kUnseenResidual = 0.25;

}  // namespace

PathSums SumOf(std::span<const Searched> users) {
  PathSums sums;
  for (const Searched& one : users) sums.Add(one.sums);
  return sums;
}

PathEstimate EstimateByRegression(std::span<const Searched> sample, const Covariates& covariates,
                                  const TermSums& population) {
  const PathSums observed = SumOf(sample);
  if (std::ssize(sample) == population.users) return {.sums = observed};

  TermSums sampled;
  for (const Searched& one : sample) sampled.Add(covariates.terms(one.user), 1);
  const auto size = static_cast<double>(sample.size());
  const auto users = static_cast<double>(population.users);
  const Terms centre(sampled.Means().data());
  const double mean = observed.reciprocal / size;
  std::vector<Terms> centred;
  centred.reserve(sample.size());
  TermMatrix scatter = kRidge * size * TermMatrix::Identity();
  Terms with_reciprocal = Terms::Zero();
  double greatest = 0;
  for (const auto& [user, sums] : sample) {
    const Terms& terms =
        centred.emplace_back(Terms(covariates.terms(user).Means().data()) - centre);
    scatter += terms * terms.transpose();
    with_reciprocal += terms * (sums.reciprocal - mean);
    greatest = std::max(greatest, sums.reciprocal);
  }
  const TermMatrix inverse = scatter.partialPivLu().inverse();
  const Terms slopes = inverse * with_reciprocal;
  const Terms imbalance = inverse * (Terms(population.Means().data()) - centre);

  // The sum of the fit is a weighted sum of the sample, with the same weights for each path sum.
  // The variance takes each residual from the fit without that user, since residuals have heavy
  // tails and the plain ones would understate it.
  PathEstimate estimate;
  double squares = std::pow(users / size * kUnseenResidual * greatest, 2);
  for (size_t i = 0; i < sample.size(); ++i) {
    const double weight = users * (1 / size + centred[i].dot(imbalance));
    const double leverage = 1 / size + centred[i].dot(inverse * centred[i]);
    const double residual = sample[i].sums.reciprocal - mean - centred[i].dot(slopes);
    estimate.sums.Add(sample[i].sums, weight);
    squares += std::pow(weight * residual / (1 - leverage), 2);
  }
  estimate.variance = (1 - size / users) * squares;
  return estimate;
}

}  // namespace linkloop
