#ifndef LINKLOOP_SIM_INPUT_READ_LOG_H_
#define LINKLOOP_SIM_INPUT_READ_LOG_H_

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/input/event_log.h"
#include "sim/input/log_builder.h"

namespace linkloop {

// The log that `input` describes, with its groups. It has at least one event.
absl::StatusOr<EventLog> ReadLog(const proto::Input& input, TextUse text = TextUse::kNone);

// One for the input's time range and language.
absl::StatusOr<LogBuilder> BuilderFor(const proto::Input& input, TextUse text);

// A time written as the log's are. `name` opens any error.
absl::StatusOr<Time> ParseBound(const proto::Input& input, const std::string& name,
                                absl::string_view text);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_READ_LOG_H_
