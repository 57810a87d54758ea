// The regression estimator of survey sampling (Särndal, Swensson and Wretman, 1992): fit the
// sampled users' path sums to their covariates, and add up the fit over all users.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_REGRESSION_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_REGRESSION_H_

#include <span>

#include "core/metrics/distance/covariates.h"
#include "core/metrics/distance/lanes.h"

namespace linkloop {

// A user from whom the graph has been searched.
struct Searched {
  UserId user = 0;
  PathSums sums;
};

PathSums SumOf(std::span<const Searched> users);

// The path sums of some users together.
struct PathEstimate {
  PathSums sums;
  double variance = 0;  // Of `sums.reciprocal`. It is 0 if that is exact.
};

// `sample` is a uniform sample of the users whose terms sum to `population`. It must have them all,
// or at least two.
PathEstimate EstimateByRegression(std::span<const Searched> sample, const Covariates& covariates,
                                  const TermSums& population);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_REGRESSION_H_
