#ifndef LINKLOOP_SIM_INPUT_READ_LOG_H_
#define LINKLOOP_SIM_INPUT_READ_LOG_H_

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/input/event_log.h"

namespace linkloop {

// The log that `input` describes, with its groups. It has at least one event.
absl::StatusOr<EventLog> ReadLog(const proto::Input& input);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_READ_LOG_H_
