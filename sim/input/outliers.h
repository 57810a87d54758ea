#ifndef LINKLOOP_SIM_INPUT_OUTLIERS_H_
#define LINKLOOP_SIM_INPUT_OUTLIERS_H_

#include <optional>
#include <span>
#include <string>

#include "sim/input/event_log.h"

namespace linkloop {

// Looks among the first or the last 5% of the events, which are in order of time. The other 90% are
// the log's bulk. Events are outliers if they lie beyond a silence that is both unlike any in the
// bulk and over a fifth of its span, or if they stretch the log by over five times that span. So a
// weekend or a burst's fading tail makes none. The result has no `place`.
std::optional<Outliers> FindOutliers(std::span<const Event> events, bool early);

// Whether a log's longest silence parts such outliers from the rest. This needs only its summary,
// so it serves for a stream too.
bool HasOutlyingSilence(const proto::InputSummary& log);

// The --from with which a log starts at the event of this time, or the --until with which it ends.
std::string FlagToStopAt(Time time, bool early);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_OUTLIERS_H_
