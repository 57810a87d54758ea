// Giving the users of a log their features.

#ifndef LINKLOOP_SIM_INPUT_FEATURES_H_
#define LINKLOOP_SIM_INPUT_FEATURES_H_

#include "absl/status/status.h"
#include "proto/scenario.pb.h"
#include "sim/input/event_log.h"

namespace linkloop {

// From the input's table, which has a header and the user first. With `adds_users`, those in it
// whom the log lacks become its last users. How a column is encoded depends on the table alone, so
// no event can change it.
absl::Status ReadFeatures(const proto::Input& input, bool adds_users, EventLog& log);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_FEATURES_H_
