#ifndef LINKLOOP_SIM_INPUT_READ_LOG_H_
#define LINKLOOP_SIM_INPUT_READ_LOG_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/input/event_log.h"
#include "sim/input/log_builder.h"

namespace linkloop {

// The log that `input` describes, with its groups. It has at least one event.
absl::StatusOr<EventLog> ReadLog(const proto::Input& input, TextUse text = TextUse::kNone);

// Whether the log is standard input alone.
bool IsStream(const proto::Input& input);

// Reads a stream into `log`, and passes it on as it comes. What is left at its end stays in `log`.
absl::Status FollowLog(const proto::Input& input, TextUse text, Following following, EventLog& log);

// From tables of links without times. The links of each get its time.
absl::StatusOr<EventLog> ReadLinks(const proto::Input& input,
                                   const std::vector<std::pair<std::string, Time>>& tables,
                                   TextUse text);

// A time written as the log's are. `name` opens any error.
absl::StatusOr<Time> ParseBound(const proto::Input& input, const std::string& name,
                                absl::string_view text);

// Such as "log.csv", or "a.csv and 3 more".
std::string NameOfLog(const proto::Input& input);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_READ_LOG_H_
