// Means over replicates, with their intervals and tests.

#ifndef LINKLOOP_SIM_OUTPUT_STATISTICS_H_
#define LINKLOOP_SIM_OUTPUT_STATISTICS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/output/trace.h"

namespace linkloop {

struct Estimate {
  double mean = 0;
  std::optional<double> margin;  // Half the 95% t-interval, given two replicates or more.
};

// An estimate is absent unless every replicate defines it.
class Estimator {
 public:
  explicit Estimator(const Trace& trace);

  std::optional<Estimate> Level(uint32_t arm, uint32_t step, size_t column) const;

  // Paired by replicate.
  std::optional<Estimate> Difference(uint32_t arm, uint32_t baseline, uint32_t step,
                                     size_t column) const;

  // For a column of rounds: the mean over those up to `last` that define it in full, less any
  // baseline's.
  std::optional<Estimate> OverRounds(uint32_t arm, std::optional<uint32_t> baseline, uint32_t last,
                                     size_t column) const;

  // The two-sided p-value of a mean of 0. Two equal values alone are no evidence of their spread.
  std::optional<double> PValue(const Estimate& estimate) const;

 private:
  template <typename ValueOf>
  std::optional<Estimate> Over(ValueOf value_of) const;

  const Trace& trace_;
  double quantile_ = 0;
};

// Holm's step-down adjustment. Among the tests whose adjusted value is below 0.05, the chance of
// any false claim is at most 5%, however the tests depend on one another.
std::vector<double> AdjustByHolm(std::span<const double> p_values);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_STATISTICS_H_
