// Logs as CSV.

#ifndef LINKLOOP_SIM_OUTPUT_LOG_CSV_H_
#define LINKLOOP_SIM_OUTPUT_LOG_CSV_H_

#include <filesystem>

#include "absl/status/status.h"
#include "sim/input/event_log.h"
#include "sim/input/generator.h"

namespace linkloop {

// source,target,time,type
absl::Status WriteLogCsv(const EventLog& log, const std::filesystem::path& path);

// source,target,time,type,text, with times in seconds. If `groups` names a file, that gets
// user,group with the communities.
absl::Status WriteGeneratedLog(const proto::Generator& options, const std::filesystem::path& path,
                               const std::filesystem::path& groups = {});

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_LOG_CSV_H_
