// Giving the users of a log their groups.

#ifndef LINKLOOP_SIM_INPUT_GROUPS_H_
#define LINKLOOP_SIM_INPUT_GROUPS_H_

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "sim/input/event_log.h"
#include "sim/input/user_table.h"

namespace linkloop {

UserTable GroupTable(const std::string& path, const std::string& place);

// From a table of user,group. The users of `guide`, by default the log's, tell its rows from its
// header.
absl::Status ReadGroups(const UserTable& table, EventLog& log, const EventLog* guide = nullptr);

// From the community of each of the generator's users.
absl::Status SetGeneratedGroups(std::span<const uint32_t> communities, EventLog& log);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_GROUPS_H_
