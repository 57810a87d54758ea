#include "sim/input/groups.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/generator.h"
#include "sim/input/terms.h"

namespace linkloop {
namespace {

constexpr size_t kMostGroups = 1000;

// Takes users' groups in any order. Names that differ only in letter case are one group.
class GroupBuilder {
 public:
  explicit GroupBuilder(EventLog& log) : log_(log), group_of_(log.ids.size()) {}

  absl::Status Add(UserId user, absl::string_view name) {
    // Whole numbers sort by value.
    const size_t digits = std::ranges::all_of(name, absl::ascii_isdigit) ? name.size() : SIZE_MAX;
    Group& group = groups_[{digits, FoldedName(name)}];
    if (groups_.size() > kMostGroups) {
      return Invalid(Quoted(name), " would be group number ", groups_.size(), "; the limit is ",
                     kMostGroups, ", so merge the small ones");
    }
    if (group.name < name) group.name = std::string(name);
    if (group_of_[user] != nullptr && group_of_[user] != &group) {
      return Invalid("the user ", Quoted(log_.ids[user]), " is in the group ", Quoted(name),
                     " here and in ", Quoted(group_of_[user]->name), " above; keep one");
    }
    group.users += group_of_[user] == nullptr ? 1 : 0;
    group_of_[user] = &group;
    return absl::OkStatus();
  }

  void Finish() {
    for (auto& [key, group] : groups_) {
      group.number = log_.groups.count++;
      proto::InputSummary::Group& entry = *log_.summary.add_group();
      entry.set_name(group.name);
      entry.set_users(group.users);
    }
    for (const Group* group : group_of_) {
      log_.groups.of.push_back(group != nullptr ? group->number : log_.groups.count);
    }
  }

 private:
  struct Group {
    std::string name;
    uint32_t users = 0;
    uint32_t number = 0;
  };

  EventLog& log_;
  std::map<std::pair<size_t, std::string>, Group> groups_;
  std::vector<const Group*> group_of_;
};

}  // namespace

UserTable GroupTable(const std::string& path, const std::string& place) {
  return {path, place, {"group", "groupid", "community", "cluster", "party", "side", "class"}};
}

absl::Status ReadGroups(const UserTable& table, EventLog& log, const EventLog* guide) {
  GroupBuilder builder(log);
  const UserIndex users(log);
  const auto add = [&](const UserRow& row) {
    const std::optional<UserId> user = guide != nullptr ? users.Find(row.id) : row.user;
    return user && !row.value.empty() ? builder.Add(*user, row.value) : absl::OkStatus();
  };
  LINKLOOP_TRY(guide != nullptr ? table.ReadAny(UserIndex(*guide), add) : table.Read(users, add));
  builder.Finish();
  if (log.groups.count > 2 &&
      absl::c_all_of(log.summary.group(), [](const auto& group) { return group.users() == 1; })) {
    return Invalid(table.place, table.path, " puts each user in a group of their own, such as ",
                   Quoted(log.summary.group(0).name()), "; call the column that you mean group");
  }
  if (log.groups.count > 0) return absl::OkStatus();
  return Invalid(table.place, table.path,
                 " gives no user of the log a group; its rows must be user,group");
}

absl::Status SetGeneratedGroups(std::span<const uint32_t> communities, EventLog& log) {
  const UserIndex users(log);
  GroupBuilder builder(log);
  for (uint32_t made_up = 0; made_up < communities.size(); ++made_up) {
    const std::optional<UserId> user = users.Find(GeneratedName(made_up));
    if (user) LINKLOOP_TRY(builder.Add(*user, GeneratedName(communities[made_up])));
  }
  builder.Finish();
  return absl::OkStatus();
}

}  // namespace linkloop
