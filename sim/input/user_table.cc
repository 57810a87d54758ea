#include "sim/input/user_table.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/id_reader.h"
#include "sim/input/table_reader.h"
#include "sim/input/user_numbers.h"

namespace linkloop {
namespace {

using Row = std::vector<std::string>;

struct Layout {
  size_t rows_before = 0;
  size_t user = 0;
  size_t value = 1;
  bool named = false;
};

std::optional<size_t> FindHeading(const Row& row, const std::vector<absl::string_view>& headings) {
  for (const absl::string_view heading : headings) {
    const auto found =
        std::ranges::find(row, heading, [](const std::string& cell) { return Simplified(cell); });
    if (found != row.end()) return found - row.begin();
  }
  return std::nullopt;
}

size_t FilledCells(const Row& row) {
  return std::ranges::count_if(row, [](const std::string& cell) { return !cell.empty(); });
}

// A header is looked for above the first row that is about a user of the log. With two columns, the
// name of either places both.
Layout FindLayout(const std::vector<Row>& rows, const UserTable& table, const UserIndex& users) {
  Layout layout;
  for (size_t i = 0; i < rows.size() && !users.Find(rows[i].front()); ++i) {
    std::optional<size_t> user = FindHeading(rows[i], UserHeadings());
    std::optional<size_t> value = FindHeading(rows[i], table.headings);
    if (FilledCells(rows[i]) == 2 && user.value_or(0) < 2 && value.value_or(0) < 2) {
      if (user && !value) value = 1 - *user;
      if (value && !user && i == 0) user = 1 - *value;
    }
    if (user && (value || table.headings.empty())) layout = {i + 1, *user, value.value_or(0), true};
    if (layout.named) break;
  }
  return layout;
}

// Unless one has the likeliest heading, two columns that could each hold the values are ambiguous.
absl::Status CheckForRivals(const Row& header, const UserTable& table) {
  if (FindHeading(header, {table.headings.front()})) return absl::OkStatus();
  std::vector<std::string> rivals;
  for (const absl::string_view heading : table.headings) {
    if (const auto column = FindHeading(header, {heading}))
      rivals.push_back(Quoted(header[*column]));
  }
  if (rivals.size() < 2) return absl::OkStatus();
  return Invalid(table.path, " has the columns ", absl::StrJoin(rivals, " and "),
                 "; call the one that you mean ", table.headings.front());
}

}  // namespace

std::vector<absl::string_view> UserHeadings() {
  return {"user",   "userid",   "id",         "account", "accountid", "node",
          "nodeid", "username", "screenname", "handle",  "name"};
}

UserIndex::UserIndex(const EventLog& log) {
  users_.reserve(log.ids.size());
  for (UserId user = 0; user < log.ids.size(); ++user) {
    users_.emplace(log.ids[user], user);
    if (!log.folds_ids) continue;
    folded_.emplace(Folded(log.handles[user].empty() ? log.ids[user] : log.handles[user]), user);
  }
}

std::optional<UserId> UserIndex::Find(absl::string_view id) const {
  if (const auto found = users_.find(id); found != users_.end()) return found->second;
  const auto found = folded_.empty() ? folded_.end() : folded_.find(Folded(id));
  return found == folded_.end() ? std::nullopt : std::optional(found->second);
}

absl::Status UserTable::ReadAny(const UserIndex& users,
                                absl::FunctionRef<absl::Status(const UserRow&)> take) const {
  return ReadTable(path, place, [&](TableReader& table) {
    const Layout layout = FindLayout(table.preview(), *this, users);
    size_t width = headings.empty() ? 1 : 2;
    if (layout.named) {
      const Row& header = table.preview()[layout.rows_before - 1];
      if (!headings.empty()) LINKLOOP_TRY(CheckForRivals(header, *this));
      width = header.size();
    }
    LINKLOOP_TRY(table.Skip(layout.rows_before));
    const IdReader ids({});
    return ForEachRow(table, [&](Cells cells) {
      if (cells.size() <= layout.user) return absl::OkStatus();
      UserRow row = {cells[layout.user], users.Find(cells[layout.user]), "", table.line()};
      if (!headings.empty() && layout.value < cells.size()) row.value = cells[layout.value];
      LINKLOOP_TRY(ids.Read(row.value));
      if (!row.user) {
        LINKLOOP_TRY(ids.Read(row.id));
        row.user = users.Find(row.id);
      }
      // Further cells may be other columns, or the rest of a value or list that was not quoted.
      if ((!row.user && !layout.named) || cells.size() <= width || cells[width].empty())
        return take(row);
      return Invalid("the row has ", cells.size(), " cells where ", width,
                     width == 1 ? " is" : " are",
                     " expected; quote any that holds the separator, and name each column in a "
                     "header, as in user",
                     headings.empty() ? "" : ",", headings.empty() ? "" : headings.front());
    });
  });
}

absl::Status UserTable::Read(const UserIndex& users,
                             absl::FunctionRef<absl::Status(const UserRow&)> take) const {
  std::string example;  // The second row's id, since the first may be a header.
  int rows = 0;
  bool any_found = false;
  LINKLOOP_TRY(ReadAny(users, [&](const UserRow& row) {
    if (rows < 2) example = absl::StrCat("; it has ids such as ", Quoted(row.id));
    rows = std::min(rows + 1, 2);
    any_found = any_found || row.user;
    return take(row);
  }));
  if (any_found) return absl::OkStatus();
  return Invalid(place, path, " names no user of the log", example,
                 ". Ids are compared exactly, and stand in the first column or one headed user");
}

}  // namespace linkloop
