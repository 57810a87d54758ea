// Tables with a row for each of some users, such as their groups or a list of barred accounts.

#ifndef LINKLOOP_SIM_INPUT_USER_TABLE_H_
#define LINKLOOP_SIM_INPUT_USER_TABLE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/input/event_log.h"

namespace linkloop {

// The usual ones for a column of users, as Simplified() leaves them.
std::vector<absl::string_view> UserHeadings();

// Finds the users of a log by id, or by handle if it has those. It must outlive this.
class UserIndex {
 public:
  explicit UserIndex(const EventLog& log);

  std::optional<UserId> Find(absl::string_view id) const;

 private:
  absl::flat_hash_map<absl::string_view, UserId> users_;
  absl::flat_hash_map<std::string, UserId> folded_;
};

struct UserRow {
  absl::string_view id;
  std::optional<UserId> user;  // Unless they are not in the log.
  absl::string_view value;     // Empty if it is missing, or if none is asked for.
  uint64_t line = 0;
};

struct UserTable {
  // Hands over each row, and refuses a table in which no row is about a user of the log. The
  // columns are those that a header names, or else the first and second.
  absl::Status Read(const UserIndex& users,
                    absl::FunctionRef<absl::Status(const UserRow&)> take) const;

  // The same, whoever the rows are about.
  absl::Status ReadAny(const UserIndex& users,
                       absl::FunctionRef<absl::Status(const UserRow&)> take) const;

  std::string path;
  std::string place;  // Where the file was named.
  // The headings that the column of values may have, the likeliest first. None for a bare list.
  std::vector<absl::string_view> headings;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_USER_TABLE_H_
