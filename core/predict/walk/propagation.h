// The engine of the walk and path predictors: rows for a small graph, and pushes for a large one.

#ifndef LINKLOOP_CORE_PREDICT_WALK_PROPAGATION_H_
#define LINKLOOP_CORE_PREDICT_WALK_PROPAGATION_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/predict/predictor.h"
#include "core/predict/walk/spectral_radius.h"
#include "core/predict/walk/walk.h"

namespace linkloop {

// Called once a round, always with the same SpectralRadius. The walk may refer to the graph.
using WalkRule = std::function<absl::StatusOr<Walk>(const Graph&, SpectralRadius&)>;

// Adds the engine's options to the predictor's own. `remedy` says how to make long walks count
// less.
PredictorKind WalkKind(std::string name, std::string help, std::vector<PredictorOption> options,
                       bool symmetric, const std::string& remedy,
                       const std::function<WalkRule(const Settings&)>& rule_for);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_PROPAGATION_H_
