// Giving the users of a log their groups.

#ifndef LINKLOOP_SIM_INPUT_GROUPS_H_
#define LINKLOOP_SIM_INPUT_GROUPS_H_

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "sim/input/event_log.h"

namespace linkloop {

// From a table of user,group. `place` is where the file was named.
absl::Status ReadGroups(const std::string& path, const std::string& place, EventLog& log);

// From the community of each of the generator's users.
absl::Status SetGeneratedGroups(std::span<const uint32_t> communities, EventLog& log);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_GROUPS_H_
