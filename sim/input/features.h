// Giving the users of a log their features.

#ifndef LINKLOOP_SIM_INPUT_FEATURES_H_
#define LINKLOOP_SIM_INPUT_FEATURES_H_

#include "absl/status/status.h"
#include "proto/scenario.pb.h"
#include "sim/input/event_log.h"

namespace linkloop {

// What becomes of the users in the table whom the log lacks. Those who are added or awaited become
// its last users, and if they are awaited the log need have none of its own yet.
enum class Strangers { kIgnore, kAdd, kAwait };

// From the input's table, which has a header and the user first. How a column is encoded depends on
// the table alone, so no event can change it.
absl::Status ReadFeatures(const proto::Input& input, Strangers others, EventLog& log);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_FEATURES_H_
