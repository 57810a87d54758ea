#include "sim/output/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace linkloop {

Estimator::Estimator(const Trace& trace) : trace_(trace) {
  if (trace.replicates() < 2) return;
  quantile_ = boost::math::quantile(boost::math::students_t(trace.replicates() - 1), 0.975);
}

template <typename ValueOf>
std::optional<Estimate> Estimator::Over(ValueOf value_of) const {
  // Summed about the first value, so that the mean of equal values is that value exactly.
  const uint32_t count = trace_.replicates();
  const double first = value_of(0);
  double sum = 0;
  for (uint32_t i = 0; i < count; ++i) sum += value_of(i) - first;
  if (std::isnan(sum)) return std::nullopt;
  Estimate estimate = {first + sum / count, std::nullopt};
  if (count == 1) return estimate;
  double squares = 0;
  for (uint32_t i = 0; i < count; ++i) squares += std::pow(value_of(i) - estimate.mean, 2);
  estimate.margin = quantile_ * std::sqrt(squares / (count - 1) / count);
  return estimate;
}

std::optional<Estimate> Estimator::Level(uint32_t arm, uint32_t step, size_t column) const {
  return Over([&](uint32_t replicate) { return trace_.at(arm, replicate, step, column); });
}

std::optional<Estimate> Estimator::Difference(uint32_t arm, uint32_t baseline, uint32_t step,
                                              size_t column) const {
  return Over([&](uint32_t replicate) {
    return trace_.at(arm, replicate, step, column) - trace_.at(baseline, replicate, step, column);
  });
}

std::optional<Estimate> Estimator::OverRounds(uint32_t arm, std::optional<uint32_t> baseline,
                                              uint32_t last, size_t column) const {
  return Over([&](uint32_t replicate) {
    double sum = 0;
    double rounds = 0;
    for (uint32_t step = 1; step <= last && !trace_.IsCutShort(step, column); ++step) {
      const double value = trace_.at(arm, replicate, step, column) -
                           (baseline ? trace_.at(*baseline, replicate, step, column) : 0);
      sum += std::isnan(value) ? 0 : value;
      rounds += std::isnan(value) ? 0 : 1;
    }
    return rounds > 0 ? sum / rounds : std::nan("");
  });
}

std::optional<double> Estimator::PValue(const Estimate& estimate) const {
  if (!estimate.margin) return std::nullopt;
  if (*estimate.margin == 0) return estimate.mean == 0 || trace_.replicates() == 2 ? 1 : 0;
  const double t = std::abs(estimate.mean) / (*estimate.margin / quantile_);
  return 2 * boost::math::cdf(boost::math::students_t(trace_.replicates() - 1), -t);
}

std::vector<double> AdjustByHolm(std::span<const double> p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t test) { return p_values[test]; });
  std::vector<double> adjusted(order.size());
  double most = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    most = std::max(most, static_cast<double>(order.size() - i) * p_values[order[i]]);
    adjusted[order[i]] = std::min(most, 1.0);
  }
  return adjusted;
}

}  // namespace linkloop
