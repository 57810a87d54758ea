// Scenarios as protobuf text files.

#ifndef LINKLOOP_SIM_SCENARIO_SCENARIO_FILE_H_
#define LINKLOOP_SIM_SCENARIO_SCENARIO_FILE_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"

namespace linkloop {

// A relative path in the file is taken from the file's own folder.
absl::StatusOr<proto::Scenario> ReadScenario(const std::filesystem::path& path);

std::string FormatScenario(const proto::Scenario& scenario);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_SCENARIO_FILE_H_
