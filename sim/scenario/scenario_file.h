// Scenarios as protobuf text files.

#ifndef LINKLOOP_SIM_SCENARIO_SCENARIO_FILE_H_
#define LINKLOOP_SIM_SCENARIO_SCENARIO_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"

namespace linkloop {

// Each field comes with its place. A relative path in the file is taken from the file's own folder.
// One that a run stored is migrated, and follows files that were moved together with it.
absl::StatusOr<proto::Scenario> ReadScenario(const std::filesystem::path& path);

// As a run stores it: without places, and with paths that hold from any folder.
proto::Scenario Portable(proto::Scenario scenario);

// For showing to others: each file has its name, but not its folder.
proto::Scenario WithFileNames(proto::Scenario scenario);

// With every file under one name.
proto::Scenario WithoutPaths(proto::Scenario scenario);

// The log and the other files that it reads.
std::vector<std::filesystem::path> FilesOf(proto::Scenario scenario);

std::string FormatScenario(const proto::Scenario& scenario);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_SCENARIO_FILE_H_
