#ifndef LINKLOOP_SIM_INPUT_EDGE_LIST_H_
#define LINKLOOP_SIM_INPUT_EDGE_LIST_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/input/log_builder.h"

namespace linkloop {

// Reads a table with an event a row into `log`, and says how it understood the table.
// Given a `time`, the rows are bare links, which all get that one.
absl::StatusOr<std::string> ReadEdgeList(const proto::Input& input, LogBuilder& log,
                                         std::optional<Time> time = std::nullopt);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_EDGE_LIST_H_
