#include "sim/run/roster.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "sim/input/features.h"
#include "sim/input/groups.h"
#include "sim/places.h"
#include "sim/run/barred.h"

namespace linkloop {

std::optional<UserId> Roster::Listed::Find(const EventLog& log, UserId user) const {
  const std::optional<UserId> by_id = index->Find(log.ids[user]);
  return by_id || log.handles[user].empty() ? by_id : index->Find(log.handles[user]);
}

EventLog Roster::UsersSoFar() const {
  EventLog users;
  users.ids = log_.ids;
  users.handles = log_.handles;
  users.folds_ids = log_.folds_ids;
  return users;
}

absl::Status Roster::AddUsersOf(const UserTable& table, Listed& listed) const {
  listed.users.folds_ids = log_.folds_ids;
  absl::flat_hash_set<std::string> seen;
  return table.ReadAny(UserIndex(log_), [&](const UserRow& row) {
    if (!row.id.empty() && seen.emplace(row.id).second) listed.users.AddUser(row.id);
    return absl::OkStatus();
  });
}

absl::Status Roster::ReadBarred(Policy& policy) {
  const proto::Arm& options = policy.options;
  if (options.barred().empty() && options.barred_file().empty()) return absl::OkStatus();
  Listed& list = lists_[{options.barred(), options.barred_file()}];
  barring_.emplace_back(&policy, &list);
  if (list.index) return absl::OkStatus();
  list.users.folds_ids = log_.folds_ids;
  if (!options.barred_file().empty())
    LINKLOOP_TRY(AddUsersOf({options.barred_file(), PlaceOf(options, "barred_file"), {}}, list));
  for (const absl::string_view id : absl::StrSplit(options.barred(), ',', absl::SkipWhitespace()))
    list.users.AddUser(absl::StripAsciiWhitespace(id));
  list.index.emplace(list.users);
  return absl::OkStatus();
}

absl::Status Roster::Read() {
  const proto::Input& input = plan_.scenario.input();
  if (!input.groups().empty()) {
    const UserTable table = GroupTable(input.groups(), PlaceOf(input, "groups"));
    LINKLOOP_TRY(AddUsersOf(table, groups_));
    LINKLOOP_TRY(ReadGroups(table, groups_.users, &log_));
    groups_.index.emplace(groups_.users);
    log_.groups.count = groups_.users.groups.count;
    for (const auto& group : groups_.users.summary.group())
      log_.summary.add_group()->set_name(group.name());
  }
  // The user whom no table can name has the features of one without a row.
  features_.users = UsersSoFar();
  features_.users.AddUser("");
  LINKLOOP_TRY(ReadFeatures(input, Strangers::kAwait, features_.users));
  features_.index.emplace(features_.users);
  log_.features.width = features_.users.features.width;
  for (Schedule& schedule : plan_.schedules) {
    for (Policy& policy : schedule.policies) LINKLOOP_TRY(ReadBarred(policy));
  }
  return absl::OkStatus();
}

absl::Status Roster::Admit() {
  if (!std::exchange(read_, true)) LINKLOOP_TRY(Read());
  for (; admitted_ < log_.ids.size(); ++admitted_) {
    if (Groups& groups = log_.groups; groups.count > 0) {
      const std::optional<UserId> listed = groups_.Find(log_, admitted_);
      groups.of.push_back(listed ? groups_.users.groups.of[*listed] : groups.count);
      if (groups.known(admitted_)) {
        proto::InputSummary::Group& group =
            *log_.summary.mutable_group(static_cast<int>(groups.of.back()));
        group.set_users(group.users() + 1);
      }
    }
    if (!log_.features.empty()) {
      const UserId listed = features_.Find(log_, admitted_).value_or(*features_.index->Find(""));
      std::ranges::copy(features_.users.features[listed], std::back_inserter(log_.features.values));
    }
    for (const auto& [policy, list] : barring_) {
      if (list->Find(log_, admitted_)) policy->barred.push_back(admitted_);
    }
  }
  return absl::OkStatus();
}

absl::Status Roster::Finish() {
  const proto::Input& input = plan_.scenario.input();
  EventLog users = UsersSoFar();
  if (!input.groups().empty())
    LINKLOOP_TRY(ReadGroups(GroupTable(input.groups(), PlaceOf(input, "groups")), users));
  LINKLOOP_TRY(ReadFeatures(input, Strangers::kIgnore, users));
  if (users.summary.has_features()) *log_.summary.mutable_features() = users.summary.features();
  Plan checked = plan_;
  LINKLOOP_TRY(FindBarredAccounts(users, checked));
  *log_.summary.mutable_barred() = checked.input.barred();
  return absl::OkStatus();
}

}  // namespace linkloop
