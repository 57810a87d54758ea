#include "sim/input/edge_list.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/draws.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/formula_guard.h"
#include "sim/input/columns.h"
#include "sim/input/faults.h"
#include "sim/input/id_reader.h"
#include "sim/input/table_reader.h"
#include "sim/input/timestamp.h"
#include "sim/places.h"

namespace linkloop {
namespace {

// A stream is refused once this many rows have not made sense.
constexpr size_t kRowsToRefuse = 20;

// Turns rows into events.
class RowReader {
 public:
  RowReader(const Columns& columns, const TableReader& table, TimestampReader times)
      : columns_(columns),
        table_(table),
        needed_(1 + std::max({*columns.of[kSource], *columns.of[kTarget],
                              columns.of[kTime].value_or(0)})),
        ids_(columns.Sample(kSource, table.preview())),
        times_(std::move(times)) {
    const std::vector<std::string>& header = columns.header;
    if (const size_t next = columns.of[kTime].value_or(header.size()) + 1; next < header.size()) {
      const std::string name = Simplified(header[next]);
      clock_may_follow_ = name.empty() || absl::StrContains(name, "time") ||
                          absl::StrContains(name, "hour") || absl::StrContains(name, "clock");
    }
    // A last column of text may hold the separator.
    const auto* const last = std::ranges::find(columns.of, header.size() - 1);
    if (table.separator() != ' ' && last < &columns.of[kText]) widest_ = header.size();
  }

  const TimestampReader& times() const { return times_; }

  // Where the first column is free text, it may open with a comment's mark too.
  bool IsComment(Cells cells) const {
    if (!OpensComment(cells.front())) return false;
    const bool free_text = std::ranges::find(columns_.of, size_t{0}) == columns_.of.end();
    return !free_text || !HasTime(cells);
  }

  // Files that were joined end to end repeat it.
  bool IsHeader(Cells cells) const {
    const auto same = [](absl::string_view cell, absl::string_view name) {
      return absl::StripPrefix(cell, "\xEF\xBB\xBF") == name;
    };
    return std::ranges::equal(cells, columns_.header, same);
  }

  absl::Status Read(Cells cells, RawEvent& event) {
    if (table_.row_is_unfinished() && IsCut(cells)) return CutShort();
    if (table_.row_spans_lines()) LINKLOOP_TRY(CheckForSwallowedRows(cells, table_.separator()));
    if (cells.size() < needed_) {
      return BadRow("the row that starts with ", Quoted(cells.front()), " has ", cells.size(),
                    " of the ", needed_, " columns needed (", columns_.Describe(), ")");
    }
    if (cells.size() > widest_ && !cells[widest_].empty() && !IsTimeOfDay(cells[widest_])) {
      return BadRow("the row has ", cells.size(), " cells, and the header ", widest_);
    }
    event.source = cells[*columns_.of[kSource]];
    event.target = cells[*columns_.of[kTarget]];
    const size_t type = columns_.of[kType].value_or(cells.size());
    event.type = type < cells.size() ? Unguarded(cells[type]) : "";
    LINKLOOP_TRY(ids_.Read(event.source));
    LINKLOOP_TRY(ids_.Read(event.target));
    if (columns_.of[kText] && *columns_.of[kText] < cells.size()) {
      const Cells text = cells.subspan(*columns_.of[kText]);
      if (columns_.text_to_end) text_ = absl::StrJoin(text, " ");
      event.text = columns_.text_to_end ? absl::string_view(text_) : text.front();
    }
    if (!columns_.of[kTime]) return absl::OkStatus();
    const Cells time = cells.subspan(*columns_.of[kTime]);
    LINKLOOP_ASSIGN(event.time, times_.Read(TimeIn(time, joined_)));
    return absl::OkStatus();
  }

 private:
  // The date may be followed by a cell with the time of day, and that by AM or PM and by a zone.
  absl::string_view TimeIn(Cells cells, std::string& room) const {
    if (cells.size() < 2 || !clock_may_follow_ || !IsTimeOfDay(cells[1]) ||
        absl::StrContains(cells[0], ':') || cells[0].find_first_of("-/. ", 1) > 4)
      return cells[0];
    size_t count = 2;
    const auto next = [&] { return count < cells.size() ? cells[count] : ""; };
    if (absl::EqualsIgnoreCase(next(), "AM") || absl::EqualsIgnoreCase(next(), "PM")) ++count;
    if (next().size() >= 5 && next().size() <= 6 && absl::StrContains("+-", next()[0]) &&
        next().find_first_not_of("0123456789:", 1) == absl::string_view::npos)
      ++count;
    return room = absl::StrJoin(cells.first(count), " ");
  }

  // Whether it has fewer cells, or a shorter last one, than any of a good many rows before it.
  bool IsShorterThanAll(Cells cells) const {
    constexpr size_t kMany = 20;
    const auto rows = std::span(table_.preview()).subspan(columns_.rows_before);
    const bool ends_in_field =
        std::ranges::find(columns_.of, cells.size() - 1) < &columns_.of[kText] &&
        columns_.of[kTime] != cells.size() - 1;
    const auto is_longer = [&](const std::vector<std::string>& row) {
      return row.size() > cells.size() || (ends_in_field && row.size() == cells.size() &&
                                           row.back().size() > cells.back().size());
    };
    return rows.size() > kMany && std::ranges::all_of(rows.first(rows.size() - 1), is_longer);
  }

  // For a last line that lacks its end. Where a time is cut, what is left may read as another.
  bool IsCut(Cells cells) const {
    const Preview& rows = table_.preview();
    if (rows.size() < columns_.rows_before + 2) return false;
    if (cells.size() < needed_ || IsShorterThanAll(cells)) return true;
    if (!columns_.of[kTime]) return false;
    const size_t first = *columns_.of[kTime];
    const std::vector<absl::string_view> earlier(rows[rows.size() - 2].begin(),
                                                 rows[rows.size() - 2].end());
    if (earlier.size() <= first) return false;
    std::string room;
    std::string own_room;
    const absl::string_view time = TimeIn(cells.subspan(first), own_room);
    const size_t time_cells = own_room.empty() ? 1 : 2;
    if (cells.size() > first + time_cells) return false;
    const absl::string_view whole = TimeIn(Cells(earlier).subspan(first), room);
    return StopsShortOf(time, whole) ||
           (time.size() < whole.size() && LooksLikeTime(whole) && !LooksLikeTime(time));
  }

  // Two stray quotes in unescaped text make one cell of all the rows between them.
  absl::Status CheckForSwallowedRows(Cells cells, char separator) const {
    for (const absl::string_view cell : cells) {
      const std::vector<absl::string_view> lines = absl::StrSplit(cell, '\n');
      for (const absl::string_view line : std::span(lines).subspan(1)) {
        const std::vector<absl::string_view> inner = absl::StrSplit(line, separator);
        if (!HasTime(inner)) continue;
        return Invalid("a quote opens here and runs over the event ", Quoted(line),
                       "; a cell with a quote in it must be put in quotes, with its own doubled");
      }
    }
    return absl::OkStatus();
  }

  bool HasTime(Cells cells) const {
    return cells.size() >= needed_ && columns_.of[kTime] &&
           LooksLikeTime(cells[*columns_.of[kTime]]);
  }

  const Columns& columns_;
  const TableReader& table_;
  size_t needed_;
  size_t widest_ = SIZE_MAX;
  bool clock_may_follow_ = true;
  IdReader ids_;
  TimestampReader times_;
  std::string text_;
  std::string joined_;
};

// A table without data adds nothing, but its rows may all be bad ones.
absl::Status CheckEmpty(TableReader& table, LogBuilder& log) {
  for (size_t rows = 0; rows <= table.preview().size();) {
    const absl::StatusOr<Cells> cells = table.Next();
    if (cells.ok() && cells->empty()) return absl::OkStatus();
    LINKLOOP_TRY(log.Judge(log.PlaceOf(table.line()), cells.status()));
    rows += cells.ok() ? 1 : 0;
  }
  return Invalid(
      table.Where(),
      "the lines above hold no events; a table must start within its first 1,000 rows and 512 KB");
}

}  // namespace

bool EdgeLists::Settles(const TableReader& table) const {
  const absl::StatusOr<Columns> columns =
      FindColumns(input_.columns(), table.preview(), /*timed=*/true);
  if (!columns.ok()) return table.preview().size() >= kRowsToRefuse;
  const std::vector<absl::string_view> times = columns->Sample(kTime, table.preview());
  DateOrder dates = dates_;
  TimestampReader reader = *TimestampReader::For(input_.time_unit(), dates);
  const auto reads = [&](absl::string_view time) { return reader.Read(time).ok(); };
  return times.size() >= kRowsToRefuse ||
         (reader.Survey(times).ok() && std::ranges::count_if(times, reads) >= 2);
}

// A table that was split into parts has its header in the first alone.
absl::StatusOr<Columns> EdgeLists::ColumnsOf(const TableReader& table, bool timed) {
  const Preview& rows = table.preview();
  absl::StatusOr<Columns> columns = FindColumns(input_.columns(), rows, timed);
  if (!timed ||
      (columns.ok() ? !columns->header.empty() && *columns->of[kTime] >= columns->header.size()
                    : absl::IsNotFound(columns.status())))
    return columns;
  if (columns.ok() && !columns->header.empty()) {
    if (bare_ && bare_->first[kSource] != columns->of[kSource] &&
        columns->of[kSource] < columns->header.size() && columns->header.size() == bare_->second) {
      return Invalid(
          "its header puts the source in another column than was taken for an earlier file without "
          "one; name this file first");
    }
    (headed_ = *columns)->rows_before = 0;
    return columns;
  }
  const auto fits = [&](const std::vector<std::string>& row) {
    return row.size() == headed_->header.size() && LooksLikeTime(row[*headed_->of[kTime]]);
  };
  if (headed_ && std::ranges::any_of(rows, fits) && std::ranges::none_of(rows, NamesUsers))
    return *headed_;
  if (columns.ok()) bare_ = {columns->of, rows.back().size()};
  return columns;
}

// A copy beside its original, as log.csv.gz beside log.csv, would double every event.
absl::Status EdgeLists::CheckNew(const TableReader& table) {
  std::string start;
  for (const std::vector<std::string>& row : table.preview())
    absl::StrAppend(&start, absl::StrJoin(row, ","), "\n");
  const auto [first, is_new] = starts_.try_emplace(HashText(start), table.name());
  return is_new ? absl::OkStatus()
                : Invalid(table.name(), " starts with the same rows as ", first->second,
                          ", so they would count twice; leave one out");
}

absl::Status EdgeLists::Read(TableReader& table, std::optional<Time> time) {
  absl::StatusOr<Columns> columns = ColumnsOf(table, /*timed=*/!time);
  if (absl::IsNotFound(columns.status())) return CheckEmpty(table, log_);
  if (!columns.ok())
    return Invalid(PlaceOf(input_, "columns"), table.name(), ": ", columns.status().message());
  if (!time) LINKLOOP_TRY(CheckNew(table));
  if (!log_.keeps_text()) columns->of[kText].reset();
  TimestampReader times = *TimestampReader::For(input_.time_unit(), dates_);
  if (!time)
    LINKLOOP_TRY(At(table.name() + ": ", times.Survey(columns->Sample(kTime, table.preview()),
                                                      columns->heading(kTime))));

  RowReader reader(*columns, table, std::move(times));
  const auto describe = [&] {
    log_.Describe(
        absl::StrCat(columns->Describe(), "; separated by ", table.separator_name(),
                     time ? "" : absl::StrCat("; times are ", reader.times().Describe())));
  };
  LINKLOOP_TRY(table.Skip(columns->rows_before));
  for (bool described = !log_.follows();;) {
    const absl::StatusOr<Cells> cells = table.Next();
    if (cells.ok() && cells->empty()) break;
    if (cells.ok() && reader.IsComment(*cells)) continue;
    RawEvent event = {"", "", "", time.value_or(0), "", log_.PlaceOf(table.line())};
    absl::Status status = cells.ok() ? reader.Read(*cells, event) : cells.status();
    if (!status.ok() && cells.ok() && reader.IsHeader(*cells)) continue;
    if (!status.ok() && cells.ok() && NamesUsers({cells->begin(), cells->end()}))
      status = Invalid("another header starts here; save each table as a file of its own");
    if (status.ok() && !std::exchange(described, true)) describe();
    LINKLOOP_TRY(log_.Judge(event.place, status.ok() ? log_.Add(event) : status));
  }
  if (!log_.follows()) describe();
  return absl::OkStatus();
}

}  // namespace linkloop
