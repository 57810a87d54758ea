#ifndef LINKLOOP_SIM_INPUT_OUTLIERS_H_
#define LINKLOOP_SIM_INPUT_OUTLIERS_H_

#include <optional>
#include <span>

#include "sim/input/event_log.h"

namespace linkloop {

// Looks among the first or the last 1% of the events, which are in order of time, for a silence of
// over a fifth of the log's bulk. Under 500 events the silence must be longer, 100 / events times
// the bulk, since chance leaves longer ones there. The result has no `place`.
std::optional<Outliers> FindOutliers(std::span<const Event> events, bool early);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_OUTLIERS_H_
