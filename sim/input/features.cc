#include "sim/input/features.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/feature_column.h"
#include "sim/input/id_reader.h"
#include "sim/input/table_reader.h"
#include "sim/input/user_table.h"
#include "sim/places.h"

namespace linkloop {
namespace {

constexpr size_t kMostWidth = 2048;
constexpr size_t kMostValues = 500'000'000;

struct FeatureTable {
  std::vector<FeatureColumn> columns;
  absl::flat_hash_map<std::string, size_t> rows;  // By id.
};

size_t Width(const std::vector<std::string>& row) {
  return row.rend() -
         std::find_if(row.rbegin(), row.rend(), [](auto& cell) { return !cell.empty(); });
}

// Which columns of a table hold the user and the features.
struct Arrangement {
  // The user is first, unless a header that says otherwise is borne out by the rows below it.
  static Arrangement Of(const Preview& rows, const UserIndex& users) {
    for (auto header = rows.begin(); header != rows.end() && header - rows.begin() < 20; ++header) {
      for (size_t column = 0; Width(*header) > 1 && column < header->size(); ++column) {
        const auto has_user = [&](const auto& row) {
          return column < row.size() && users.Find(row[column]);
        };
        if (!absl::c_linear_search(UserHeadings(), Simplified((*header)[column])) ||
            std::none_of(header + 1, rows.end(), has_user))
          continue;
        const std::string first = Simplified(header->front());
        return {column, column > 0 && (first.empty() || first == "index" || first == "unnamed0")};
      }
    }
    return {};
  }

  template <typename Cell>
  void PutUserFirst(std::vector<Cell>& row) const {
    if (user >= row.size()) return;
    std::rotate(row.begin(), row.begin() + static_cast<ptrdiff_t>(user),
                row.begin() + static_cast<ptrdiff_t>(user) + 1);
    if (numbers_rows) row.erase(row.begin() + 1);
  }

  size_t user = 0;
  bool numbers_rows = false;  // Whether the first column only does that.
};

// The header is the last row above the data that is as wide as that, and any above it are titles.
// The data starts with the first row about a user of the log, or else after the first such header.
absl::StatusOr<size_t> FindHeader(const TableReader& reader, const Preview& rows,
                                  const UserIndex& users) {
  const auto is_known = [&](const auto& row) { return users.Find(row.front()).has_value(); };
  const auto data = std::ranges::find_if(rows, is_known);
  const auto names_user = [](const auto& row) {
    return Width(row) > 1 && absl::c_linear_search(UserHeadings(), Simplified(row.front()));
  };
  const size_t width = data != rows.end() ? Width(*data) : rows.empty() ? 0 : Width(rows.back());
  const auto fits = [&](const auto& row) {
    return Width(row) >= std::max<size_t>(width, 2) && !OpensComment(row.front());
  };
  auto header = std::find_if(rows.begin(), data, names_user);
  if (header == data) header = std::find_if(rows.begin(), data, fits);
  if (header != data) return header - rows.begin();
  if (data == rows.end())
    return Invalid(reader.name(), ": there is no table of a user and features");
  return Invalid(reader.name(), ": the first row is about the user ", Quoted(data->front()),
                 "; put a header above it, as in user,age,country");
}

absl::Status ReadHeader(TableReader& reader, const UserIndex& users, FeatureTable& table) {
  Preview rows = reader.preview();
  const Arrangement arrangement = Arrangement::Of(rows, users);
  for (std::vector<std::string>& row : rows) arrangement.PutUserFirst(row);
  LINKLOOP_ASSIGN(const size_t index, FindHeader(reader, rows, users));
  LINKLOOP_TRY(reader.Skip(index + 1));
  const std::vector<std::string>& cells = rows[index];
  for (const std::string& name : std::span(cells).subspan(1)) {
    table.columns.emplace_back(name).semicolons = reader.separator() == ';';
  }
  return absl::OkStatus();
}

absl::Status ReadRows(TableReader& reader, const EventLog& log, const UserIndex& users,
                      FeatureTable& table) {
  const IdReader ids({});
  const Arrangement arrangement = Arrangement::Of(reader.preview(), users);
  std::vector<absl::string_view> cells;
  return ForEachRow(reader, [&](Cells as_written) {
    cells.assign(as_written.begin(), as_written.end());
    arrangement.PutUserFirst(cells);
    absl::string_view id = cells.front();
    if (!users.Find(id)) LINKLOOP_TRY(ids.Read(id));
    if (const std::optional<UserId> user = users.Find(id)) id = log.ids[*user];
    const size_t width = table.columns.size() + 1;
    if (cells.size() > width || (cells.size() < width && reader.separator() == ' ')) {
      return Invalid("the row has ", cells.size(), " cells, and the header ", width);
    }
    if (!id.empty() && !table.rows.try_emplace(id, table.rows.size()).second) {
      return Invalid("the user ", Quoted(id), " has another row above; keep one");
    }
    for (size_t i = 0; !id.empty() && i < table.columns.size(); ++i) {
      absl::string_view cell = i + 1 < cells.size() ? cells[i + 1] : "";
      ids.Read(cell).IgnoreError();  // It finds missing values; a rounded number is still one.
      table.columns[i].Add(cell);
    }
    return absl::OkStatus();
  });
}

absl::Status MarkCategorical(const proto::Input& input, FeatureTable& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const FeatureColumn& column : table.columns) names.push_back(column.name());
  for (const absl::string_view name :
       absl::StrSplit(input.categorical(), ',', absl::SkipWhitespace())) {
    bool found = false;
    for (FeatureColumn& column : table.columns) {
      if (name != "all" && Simplified(column.name()) != Simplified(name)) continue;
      column.MakeCategorical();
      found = true;
    }
    if (!found)
      return At(PlaceOf(input, "categorical"), UnknownName("feature column", name, names));
  }
  return absl::OkStatus();
}

void AddUsers(const FeatureTable& table, EventLog& log) {
  std::vector<absl::string_view> newcomers;
  const UserIndex users(log);
  for (const auto& [id, row] : table.rows) {
    if (!users.Find(id)) newcomers.emplace_back(id);
  }
  std::ranges::sort(newcomers);
  log.summary.mutable_features()->set_added_users(newcomers.size());
  for (const absl::string_view id : newcomers) log.AddUser(id);
}

void WriteFeatures(const FeatureTable& table, EventLog& log) {
  proto::InputSummary::Features& summary = *log.summary.mutable_features();
  log.features.values.resize(log.features.width * log.ids.size());
  for (UserId user = 0; user < log.ids.size(); ++user) {
    std::optional<size_t> row;
    if (const auto found = table.rows.find(log.ids[user]); found != table.rows.end())
      row = found->second;
    if (!row) summary.set_without_row(summary.without_row() + 1);
    std::span<float> features = log.features[user];
    for (const FeatureColumn& column : table.columns) {
      if (row && column.empty(*row)) summary.set_empty_cells(summary.empty_cells() + 1);
      column.Write(row, features);
      features = features.subspan(column.width());
    }
  }
}

}  // namespace

absl::Status ReadFeatures(const proto::Input& input, Strangers others, EventLog& log) {
  const std::string& path = input.features();
  if (path.empty()) {
    if (input.categorical().empty()) return absl::OkStatus();
    return Invalid(Named(input, "categorical"), " is set, but there is no table; give --features");
  }
  FeatureTable table;
  const auto read = [&](TableReader& reader) {
    const UserIndex users(log);
    LINKLOOP_TRY(ReadHeader(reader, users, table));
    LINKLOOP_TRY(MarkCategorical(input, table));
    return ReadRows(reader, log, users, table);
  };
  LINKLOOP_TRY(ReadTable(path, PlaceOf(input, "features"), read));
  size_t known = 0;
  for (UserId user = 0; user < log.ids.size(); ++user) known += table.rows.count(log.ids[user]);
  if (others != Strangers::kAwait &&
      10 * known <= std::min<size_t>(log.ids.size(), table.rows.size())) {
    return Invalid(
        path, " has a row for ", known, " of the ", log.ids.size(),
        " users. Ids are compared exactly, and stand in the first column or one headed user");
  }
  for (FeatureColumn& column : table.columns) {
    LINKLOOP_TRY(At(path + ": ", column.Encode(*log.summary.mutable_features())));
    log.features.width += column.width();
  }
  if (others != Strangers::kIgnore) AddUsers(table, log);
  const size_t most = std::min(kMostWidth, kMostValues / log.ids.size());
  if (log.features.empty() || log.features.width > most) {
    return Invalid(path, " gives ", log.features.width,
                   " features, counting each category that two ",
                   "users share; there must be from 1 to ", most);
  }
  WriteFeatures(table, log);
  return absl::OkStatus();
}

}  // namespace linkloop
