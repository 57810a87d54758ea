#include "sim/run/barred.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/sort.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/user_table.h"
#include "sim/places.h"

namespace linkloop {
namespace {

absl::Status ReadList(const proto::Arm& options, const UserIndex& users,
                      std::vector<UserId>& accounts, proto::InputSummary::Barred& summary) {
  const UserTable table = {options.barred_file(), PlaceOf(options, "barred_file"), {}};
  summary.set_file(table.path);
  return table.Read(users, [&](const UserRow& row) {
    if (row.user) accounts.push_back(*row.user);
    summary.set_listed(summary.listed() + 1);
    summary.set_in_log(accounts.size());
    return absl::OkStatus();
  });
}

}  // namespace

absl::Status FindBarredAccounts(const EventLog& log, Plan& plan) {
  std::optional<UserIndex> users;
  std::map<std::string, std::vector<UserId>> by_file = {{"", {}}};
  for (Schedule& schedule : plan.schedules) {
    for (Policy& policy : schedule.policies) {
      const proto::Arm& options = policy.options;
      if (options.barred().empty() && options.barred_file().empty()) continue;
      if (!users) users.emplace(log);
      const auto [listed, is_new] = by_file.try_emplace(options.barred_file());
      if (is_new) LINKLOOP_TRY(ReadList(options, *users, listed->second, *plan.input.add_barred()));
      policy.barred = listed->second;
      for (const absl::string_view id :
           absl::StrSplit(options.barred(), ',', absl::SkipWhitespace())) {
        const std::optional<UserId> user = users->Find(absl::StripAsciiWhitespace(id));
        if (!user) {
          return Invalid(Named(options, "barred"), " names ", Quoted(id),
                         ", who is not in the log; ",
                         "give ids as the log has them, or a file as barred_file");
        }
        policy.barred.push_back(*user);
      }
      SortDistinct(policy.barred);
    }
  }
  return absl::OkStatus();
}

}  // namespace linkloop
