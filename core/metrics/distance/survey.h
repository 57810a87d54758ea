// Estimates the path sums of all users from those of a sample, which it enlarges where it must.
//
// The core and the periphery are estimated apart, each by regression. A stratum's sample starts as
// its sources. It is doubled, by searching afresh from the users with the next smallest draws,
// while it is small, while that is cheap, or while the error is over 0.7%. So a graph in fragments,
// where regression gains little, is searched from everyone, and arms share most of their samples.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_SURVEY_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_SURVEY_H_

#include <cstdint>
#include <span>

#include "core/metrics/distance/regression.h"
#include "core/metrics/distance/sources.h"

namespace linkloop {

// `searched` has the path sums of the sources. `most_out_links` is the graph's greatest out-degree.
PathEstimate SurveyPaths(const Graph& graph, const Covariates& covariates, const Sources& sources,
                         std::span<const Searched> searched, uint32_t most_out_links);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_SURVEY_H_
