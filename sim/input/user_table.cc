#include "sim/input/user_table.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/id_reader.h"
#include "sim/input/table_reader.h"

namespace linkloop {
namespace {

using Row = std::vector<std::string>;

constexpr size_t kPreviewRows = 1000;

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

size_t Width(const Row& row) {
  return std::ranges::count_if(row, [](const std::string& cell) { return !cell.empty(); });
}

// A header is looked for above the first row that is about a user of the log. With two columns, the
// name of either places both.
Layout FindLayout(const std::vector<Row>& rows, const UserTable& table, const UserIndex& users) {
  Layout layout;
  for (size_t i = 0; i < rows.size() && !users.Find(rows[i].front()); ++i) {
    std::optional<size_t> user = FindHeading(rows[i], UserHeadings());
    std::optional<size_t> value = FindHeading(rows[i], table.headings);
    if (Width(rows[i]) == 2 && user.value_or(0) < 2 && value.value_or(0) < 2) {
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

UserIndex::UserIndex(const UserIds& ids) {
  users_.reserve(ids.size());
  for (UserId user = 0; user < ids.size(); ++user) users_.emplace(ids[user], user);
}

std::optional<UserId> UserIndex::Find(absl::string_view id) const {
  const auto found = users_.find(id);
  return found == users_.end() ? std::nullopt : std::optional(found->second);
}

absl::Status UserTable::Read(const UserIndex& users,
                             absl::FunctionRef<absl::Status(const UserRow&)> take) const {
  LINKLOOP_ASSIGN(TableReader table, TableReader::Open(path, place));
  LINKLOOP_ASSIGN(const std::vector<Row> preview, table.Preview(kPreviewRows));
  const Layout layout = FindLayout(preview, *this, users);
  if (layout.named && !headings.empty())
    LINKLOOP_TRY(CheckForRivals(preview[layout.rows_before - 1], *this));
  const IdReader ids({});
  std::optional<std::string> first_id;
  bool any_found = false;
  for (size_t index = 0;; ++index) {
    LINKLOOP_ASSIGN(const Cells cells, table.Next());
    if (cells.empty()) break;
    if (index < layout.rows_before || OpensComment(cells.front()) || cells.size() <= layout.user)
      continue;
    UserRow row = {cells[layout.user], users.Find(cells[layout.user]), "", table.line()};
    if (!headings.empty() && layout.value < cells.size()) row.value = cells[layout.value];
    absl::Status status = ids.Read(row.value);
    if (!row.user) {
      status.Update(ids.Read(row.id));
      row.user = users.Find(row.id);
    }
    // Further cells may be other columns, or the rest of a value or list that was not quoted.
    const size_t width = layout.named       ? preview[layout.rows_before - 1].size()
                         : headings.empty() ? 1
                                            : 2;
    if ((row.user || layout.named) && cells.size() > width && !cells[width].empty()) {
      status.Update(Invalid("the row has ", cells.size(), " cells where ", width,
                            width == 1 ? " is" : " are",
                            " expected; quote any that holds the separator, and name each column "
                            "in a header, as in user",
                            headings.empty() ? "" : ",", headings.empty() ? "" : headings.front()));
    }
    if (status.ok()) status = take(row);
    if (!status.ok()) return Invalid(table.Where(), status.message());
    if (!first_id || index == layout.rows_before + 1) first_id = std::string(row.id);
    any_found = any_found || row.user;
  }
  if (any_found) return absl::OkStatus();
  return Invalid(place, path, " names no user of the log",
                 first_id ? absl::StrCat("; it has ids such as ", Quoted(*first_id)) : "",
                 ". Ids are compared exactly, and stand in the first column or one headed user");
}

}  // namespace linkloop
