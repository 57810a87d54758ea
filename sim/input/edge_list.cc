#include "sim/input/edge_list.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/formula_guard.h"
#include "sim/input/columns.h"
#include "sim/input/id_reader.h"
#include "sim/input/table_reader.h"
#include "sim/input/timestamp.h"
#include "sim/scenario/places.h"

namespace linkloop {
namespace {

constexpr size_t kPreviewRows = 1000;

bool IsTimeOfDay(absl::string_view cell) {
  return cell.size() >= 4 && absl::ascii_isdigit(cell[0]) && (cell[1] == ':' || cell[2] == ':');
}

// Turns rows into events.
class RowReader {
 public:
  RowReader(const Columns& columns, IdReader ids, TimestampReader times)
      : columns_(columns),
        needed_(1 + std::max({*columns.of[kSource], *columns.of[kTarget],
                              columns.of[kTime].value_or(0)})),
        ids_(std::move(ids)),
        times_(times) {}

  const TimestampReader& times() const { return times_; }

  // Where the first column is free text, it may open with a comment's mark too.
  bool IsComment(Cells cells) const {
    if (!OpensComment(cells.front())) return false;
    const bool free_text = std::ranges::find(columns_.of, size_t{0}) == columns_.of.end();
    return !free_text || !HasTime(cells);
  }

  absl::Status Read(Cells cells, RawEvent& event) {
    if (cells.size() < needed_) {
      return Invalid("the row that starts with ", Quoted(cells.front()), " has ", cells.size(),
                     " of the ", needed_, " columns needed (", columns_.Describe(), ")");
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
    const bool in_two =
        time.size() > 1 && time[0].size() == 10 && time[0][4] == '-' && IsTimeOfDay(time[1]);
    LINKLOOP_ASSIGN(event.time, in_two ? times_.Read(absl::StrCat(time[0], " ", time[1]))
                                       : times_.Read(time[0]));
    return absl::OkStatus();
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

 private:
  bool HasTime(Cells cells) const {
    return cells.size() >= needed_ && columns_.of[kTime] &&
           LooksLikeTime(cells[*columns_.of[kTime]]);
  }

  const Columns& columns_;
  size_t needed_;
  IdReader ids_;
  TimestampReader times_;
  std::string text_;
};

}  // namespace

absl::StatusOr<std::string> ReadEdgeList(const proto::Input& input, LogBuilder& log,
                                         std::optional<Time> time) {
  const absl::StatusOr<TimestampReader> times = TimestampReader::For(input.time_unit());
  LINKLOOP_TRY(At(PlaceOf(input, "time_unit"), times.status()));
  LINKLOOP_ASSIGN(TableReader table, TableReader::Open(input.events(), PlaceOf(input, "events")));
  LINKLOOP_ASSIGN(const auto preview, table.Preview(kPreviewRows));
  absl::StatusOr<Columns> columns = FindColumns(input.columns(), preview, /*timed=*/!time);
  if (!columns.ok()) {
    return Invalid(PlaceOf(input, "columns"), input.events(), ": ", columns.status().message());
  }
  if (!log.keeps_text()) columns->of[kText].reset();
  absl::Status status =
      time ? absl::OkStatus()
           : times->CheckSample(columns->Sample(kTime, preview), columns->heading(kTime));
  if (!status.ok()) return Invalid(input.events(), ": ", status.message());

  RowReader reader(*columns, IdReader(columns->Sample(kSource, preview)), *times);
  for (size_t row = 0;; ++row) {
    LINKLOOP_ASSIGN(const Cells cells, table.Next());
    if (cells.empty()) break;
    if (row < columns->rows_before || reader.IsComment(cells)) continue;
    RawEvent event;
    event.time = time.value_or(0);
    event.line = table.line();
    status = reader.Read(cells, event);
    if (table.row_spans_lines())
      status.Update(reader.CheckForSwallowedRows(cells, table.separator()));
    if (status.ok()) status = log.Add(event);
    if (!status.ok()) return Invalid(table.Where(), status.message());
  }
  return absl::StrCat(columns->Describe(), "; separated by ", table.separator_name(),
                      time ? "" : absl::StrCat("; times are ", reader.times().Describe()));
}

}  // namespace linkloop
