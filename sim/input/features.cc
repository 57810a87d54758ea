#include "sim/input/features.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/id_reader.h"
#include "sim/input/table_reader.h"
#include "sim/input/terms.h"
#include "sim/input/user_table.h"
#include "sim/scenario/places.h"

namespace linkloop {
namespace {

constexpr size_t kMostLevels = 64;  // The commonest of a column. The rest are like an empty cell.
constexpr size_t kMostWidth = 2048;
constexpr size_t kMostValues = 500'000'000;
constexpr uint32_t kEmpty = 0;

// Marks between thousands must stand every three digits. A percentage is its number.
std::optional<double> ParseNumber(absl::string_view text, char point, char thousands) {
  text = absl::StripTrailingAsciiWhitespace(absl::StripSuffix(text, "%"));
  const absl::string_view whole = text.substr(0, text.find(point));
  const std::vector<absl::string_view> groups = absl::StrSplit(whole, thousands);
  const absl::string_view first = absl::StripPrefix(groups.front(), "-");
  const auto of_three = [](absl::string_view group) { return group.size() == 3; };
  if (groups.size() > 1 && (first.empty() || first.size() > 3 || first.front() == '0' ||
                            !std::all_of(groups.begin() + 1, groups.end(), of_three)))
    return std::nullopt;
  std::string plain = absl::StrJoin(groups, "");
  if (whole.size() < text.size()) absl::StrAppend(&plain, ".", text.substr(whole.size() + 1));
  double number = 0;
  return absl::SimpleAtod(plain, &number) && std::isfinite(number) ? std::optional(number)
                                                                   : std::nullopt;
}

// One column, with each distinct cell kept once.
class FeatureColumn {
 public:
  explicit FeatureColumn(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  bool empty(size_t row) const { return cells_[row] == kEmpty; }
  size_t width() const { return width_; }
  void MakeCategorical() { categorical_ = true; }

  void Add(absl::string_view cell) {
    const auto [known, is_new] = numbers_.try_emplace(FoldedName(cell), counts_.size());
    if (is_new) counts_.push_back(0);
    ++counts_[known->second];
    cells_.push_back(known->second);
  }

  absl::Status Encode(proto::InputSummary::Features& summary) {
    std::vector<std::pair<std::string, uint32_t>> levels(numbers_.begin(), numbers_.end());
    std::erase_if(levels, [](const auto& level) { return level.second == kEmpty; });
    std::ranges::sort(levels);
    Reading reading = ReadNumbers(levels, '.', ',');
    if (Reading other = ReadNumbers(levels, ',', '.'); other.rows > reading.rows) {
      reading = std::move(other);
    } else if (other.rows == reading.rows && other.numbers != reading.numbers && !categorical_) {
      const uint32_t cell = std::ranges::mismatch(other.numbers, reading.numbers).in1->second;
      const std::string& text =
          std::ranges::find(levels, cell, &std::pair<std::string, uint32_t>::second)->first;
      if (semicolons || absl::StrContains(text, ',')) {
        return Invalid(
            "the column ", Quoted(name_), " has ", Quoted(text),
            ", which may or may not be a fraction; save it without marks between thousands");
      }
    }
    auto& [numbers, rows, word] = reading;
    places_.assign(counts_.size(), -1);
    values_.assign(counts_.size(), 1);
    if (!categorical_ && !word.empty() && 5 * rows > 4 * (cells_.size() - counts_[kEmpty])) {
      return Invalid("the column ", Quoted(name_), " has numbers, but also ", Quoted(word),
                     "; leave that cell empty, or name the column in --categorical");
    }
    if (categorical_ || !word.empty()) {
      EncodeLevels(std::move(levels), summary);
    } else if (!numbers.empty()) {
      EncodeNumbers(std::move(numbers), summary);
    }
    return absl::OkStatus();
  }

  // Without a row, as for an empty cell.
  void Write(std::optional<size_t> row, std::span<float> features) const {
    const uint32_t cell = row ? cells_[*row] : kEmpty;
    if (places_[cell] >= 0) features[places_[cell]] = values_[cell];
  }

  bool semicolons =
      false;  // Whether they separate the table, as where a comma is the decimal mark.

 private:
  struct Reading {
    std::vector<std::pair<double, uint32_t>> numbers;  // With their distinct cell.
    size_t rows = 0;                                   // That have one.
    std::string word;                                  // A cell that is none.
  };

  Reading ReadNumbers(const std::vector<std::pair<std::string, uint32_t>>& levels, char point,
                      char thousands) const {
    Reading reading;
    for (const auto& [text, cell] : levels) {
      if (const std::optional<double> number = ParseNumber(text, point, thousands)) {
        reading.numbers.emplace_back(*number, cell);
        reading.rows += counts_[cell];
      } else if (reading.word.empty()) {
        reading.word = text;
      }
    }
    return reading;
  }
  // A level of one user alone joins them to nobody.
  void EncodeLevels(std::vector<std::pair<std::string, uint32_t>> levels,
                    proto::InputSummary::Features& summary) {
    std::ranges::stable_sort(levels, std::greater(),
                             [&](const auto& level) { return counts_[level.second]; });
    while (width_ < std::min(levels.size(), kMostLevels) && counts_[levels[width_].second] > 1) {
      places_[levels[width_].second] = static_cast<int32_t>(width_);
      ++width_;
    }
    summary.set_categorical(summary.categorical() + 1);
    if (width_ < levels.size()) summary.add_cut(name_);
  }

  // A column beyond [-1, 1] would swamp flags and categories, and its tail would swamp the rest of
  // it. So each of its numbers becomes the share of the column that is lower, ties counting half.
  void EncodeNumbers(std::vector<std::pair<double, uint32_t>> numbers,
                     proto::InputSummary::Features& summary) {
    std::ranges::sort(numbers);
    const bool ranked = numbers.front().first < -1 || numbers.back().first > 1;
    const auto filled = static_cast<double>(cells_.size() - counts_[kEmpty]);
    double lower = 0;
    double sum = 0;
    for (auto first = numbers.begin(); first != numbers.end();) {
      const auto end = std::find_if(first, numbers.end(),
                                    [&](auto other) { return other.first != first->first; });
      double count = 0;
      for (const auto& [number, index] : std::span(first, end)) count += counts_[index];
      const double value = ranked ? (lower + count / 2) / filled : first->first;
      for (; first != end; ++first) values_[first->second] = static_cast<float>(value);
      lower += count;
      sum += count * value;
    }
    values_[kEmpty] = static_cast<float>(sum / filled);
    std::ranges::fill(places_, 0);
    width_ = 1;
    summary.set_numeric(summary.numeric() + 1);
    if (ranked) summary.add_ranked(name_);
  }

  std::string name_;
  bool categorical_ = false;
  absl::flat_hash_map<std::string, uint32_t> numbers_ = {{"", kEmpty}};  // Of the distinct cells.
  std::vector<uint32_t> cells_;                                          // By row.
  size_t width_ = 0;

  // By distinct cell.
  std::vector<uint32_t> counts_ = {0};
  std::vector<int32_t> places_;  // The feature that it sets, or -1.
  std::vector<float> values_;
};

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
