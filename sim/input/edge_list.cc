#include "sim/input/edge_list.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/table_reader.h"
#include "sim/input/timestamp.h"

namespace linkloop {
namespace {

constexpr size_t kPreviewRows = 1000;

bool IsDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// Ids are opaque, but for what tools do to a column of numbers: pandas writes 12 as 12.0 once a
// value is missing, and a spreadsheet rounds long ones to 9.011E+17.
absl::Status MendId(absl::string_view& id) {
  if (id.size() < 3) return absl::OkStatus();
  const absl::string_view whole = id.substr(0, id.size() - 2);
  if (id[whole.size()] == '.' && id.back() == '0' && IsDigits(whole)) id = whole;
  if (id.size() >= 5 && id[id.size() - 3] == '+' && absl::ascii_isdigit(id[0]) &&
      absl::ascii_tolower(id[id.size() - 4]) == 'e' && IsDigits(id.substr(id.size() - 2))) {
    return Invalid("the id ", Quoted(id), " has been rounded, as a spreadsheet does, so different ",
                   "users have merged; export the ids as text");
  }
  return absl::OkStatus();
}

absl::Status ReadEvent(Cells cells, const Columns& columns, TimestampReader& times,
                       RawEvent& event) {
  const size_t needed =
      1 + std::max({*columns.of[kSource], *columns.of[kTarget], *columns.of[kTime]});
  if (cells.size() < needed) {
    return Invalid("the row that starts with ", Quoted(cells.front()), " has ", cells.size(),
                   " of the ", needed, " columns needed (", columns.Describe(), ")");
  }
  event.source = cells[*columns.of[kSource]];
  event.target = cells[*columns.of[kTarget]];
  const size_t type = columns.of[kType].value_or(cells.size());
  event.type = type < cells.size() ? cells[type] : "";
  LINKLOOP_TRY(MendId(event.source));
  LINKLOOP_TRY(MendId(event.target));
  LINKLOOP_ASSIGN(event.time, times.Read(cells[*columns.of[kTime]]));
  return absl::OkStatus();
}

// Dates such as 20210311 would pass for seconds.
absl::Status CheckForCompactDates(std::span<const std::vector<std::string>> rows, size_t column) {
  for (const std::vector<std::string>& row : rows) {
    if (column >= row.size() || row[column].size() != 8) return absl::OkStatus();
    const std::string& cell = row[column];
    if (!ParseDate(absl::StrCat(cell.substr(0, 4), "-", cell.substr(4, 2), "-", cell.substr(6)))) {
      return absl::OkStatus();
    }
  }
  return Invalid("times such as ", rows.front()[column], " could be dates or seconds; write dates ",
                 "as 2021-03-11, or give --time-unit s");
}

}  // namespace

absl::StatusOr<std::string> ReadEdgeList(const proto::Input& input, LogBuilder& log) {
  LINKLOOP_ASSIGN(TimestampReader times, TimestampReader::For(input.time_unit()));
  LINKLOOP_ASSIGN(TableReader table, TableReader::Open(input.events()));
  LINKLOOP_ASSIGN(const auto preview, table.Preview(kPreviewRows));
  const absl::StatusOr<Columns> columns = FindColumns(input.columns(), preview);
  absl::Status status = columns.status();
  if (status.ok() && input.time_unit().empty()) {
    status =
        CheckForCompactDates(std::span(preview).subspan(columns->rows_before), *columns->of[kTime]);
  }
  if (!status.ok()) return Invalid(input.events(), ": ", status.message());

  for (size_t row = 0;; ++row) {
    LINKLOOP_ASSIGN(const Cells cells, table.Next());
    if (cells.empty()) break;
    if (row < columns->rows_before || cells[0] == "#" || cells[0] == "%") continue;
    RawEvent event;
    event.line = table.line();
    status = ReadEvent(cells, *columns, times, event);
    if (!status.ok() && cells.size() == 1 && absl::StrContains("#%", cells[0].front())) continue;
    if (status.ok()) status = log.Add(event);
    if (!status.ok()) return Invalid(table.Where(), status.message());
  }
  return absl::StrCat(columns->Describe(), "; separated by ", table.separator_name(),
                      "; times are ", times.Describe());
}

}  // namespace linkloop
