#include "sim/input/table_reader.h"

#include <csv.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "sim/input/faults.h"
#include "sim/input/separators.h"

namespace linkloop {
namespace {

constexpr size_t kPreviewRows = 1000;
constexpr uint64_t kMostLinesInARow = 1000;

bool IsBlank(char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r'); }

absl::string_view Trimmed(const char* begin, const char* end) {
  while (begin < end && IsBlank(*begin)) ++begin;
  while (begin < end && IsBlank(end[-1])) --end;
  return {begin, static_cast<size_t>(end - begin)};
}

// The mark that divides the most of the first lines, or a blank if none divides a third of them.
char FindSeparator(absl::string_view text, char line_end) {
  std::vector<absl::string_view> lines;
  for (const absl::string_view line : absl::StrSplit(text, line_end, absl::SkipWhitespace())) {
    if (line[0] != '#' && line[0] != '%') lines.push_back(line);
    if (lines.size() == 100) break;
  }
  // Tables of numbers alone may mix tabs and spaces.
  const auto numbers_and_spaces = [](absl::string_view line) {
    return line.find_first_not_of("0123456789.+- \t\r") == absl::string_view::npos &&
           absl::StrContains(Trimmed(line.begin(), line.end()), ' ');
  };
  if (std::ranges::all_of(lines, numbers_and_spaces)) return ' ';
  // A tab on every line is no accident, whatever marks a column of text has.
  const auto has_tab = [](absl::string_view line) {
    return absl::StrContains(Trimmed(line.begin(), line.end()), '\t');
  };
  if (std::ranges::all_of(lines, has_tab)) return '\t';
  for (const int marks : {2, 1}) {
    char best = ' ';
    auto most = static_cast<ptrdiff_t>(lines.size() / 3);
    for (const char mark : {'\t', ';', ',', '|'}) {
      const ptrdiff_t divided = std::ranges::count_if(
          lines, [&](absl::string_view line) { return std::ranges::count(line, mark) >= marks; });
      if (divided > most) best = mark;
      most = std::max(most, divided);
    }
    if (best != ' ') return best;
  }
  return ' ';
}

}  // namespace

TableReader::TableReader(LineReader& lines)
    : lines_(lines), separator_(FindSeparator(lines.prefix(), lines.line_end())) {
  lines_.Confine(true);
  while (preview_.size() < kPreviewRows) {
    const absl::StatusOr<Cells> cells = Next();
    if (IsBadRow(cells.status())) continue;
    if (!cells.ok() || cells->empty()) break;
    preview_.emplace_back(cells->begin(), cells->end());
  }
  lines_.Confine(false);
}

absl::Status TableReader::Skip(size_t rows) {
  while (rows > 0) {
    const absl::Status status = Next().status();
    if (!IsBadRow(status)) LINKLOOP_TRY(status);
    rows -= status.ok() ? 1 : 0;
  }
  return absl::OkStatus();
}

absl::StatusOr<Cells> TableReader::Next() {
  do {
    absl::string_view line;
    LINKLOOP_ASSIGN(const bool more, lines_.Next(line));
    if (!more) return Cells();
    row_line_ = lines_.number();
    if (Split(line)) continue;
    lines_.Hold();
    const absl::Status status = SplitQuoted(line);
    lines_.Release(/*go_back=*/IsBadRow(status));
    LINKLOOP_TRY(status);
  } while (std::ranges::all_of(cells_, &absl::string_view::empty));
  return Cells(cells_);
}

// Splits a line in place, unless a cell opens with a quote.
bool TableReader::Split(absl::string_view line) {
  cells_.clear();
  const bool by_blanks = separator_ == ' ';
  const char* begin = line.begin();
  for (size_t first = 0; first <= line.size(); first += 64) {
    uint64_t ends = FindSeparators(line.data() + first, separator_);
    if (const size_t rest = line.size() - first; rest < 64)
      ends = (ends & ((uint64_t{1} << rest) - 1)) | uint64_t{1} << rest;
    for (; ends != 0; ends &= ends - 1) {
      const char* const end = line.data() + first + std::countr_zero(ends);
      const char* const start = std::exchange(begin, end + 1);
      if (by_blanks && start == end) continue;
      const absl::string_view cell = cells_.emplace_back() =
          by_blanks ? absl::string_view(start, end - start) : Trimmed(start, end);
      if (absl::StartsWith(cell, "\"") && (!by_blanks || !OpensComment(cells_.front())))
        return false;
    }
  }
  return true;
}

// Reads on to the end of the row, which quoted line breaks may put some lines later.
absl::Status TableReader::SplitQuoted(absl::string_view line) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT);
  const absl::Cleanup free_parser = [&parser] { csv_free(&parser); };
  csv_set_delim(&parser, separator_);
  csv_set_blk_size(&parser, 1 << 12);
  struct Row {
    TableReader& table;
    bool ended = false;
  } row{*this};
  const auto parse = [&](absl::string_view text) {
    const auto on_cell = [](void* bytes, size_t size, void* into) {
      TableReader& table = static_cast<Row*>(into)->table;
      table.unquoted_ends_.push_back(
          table.unquoted_.append(static_cast<const char*>(bytes), size).size());
    };
    const auto on_end = [](int /*mark*/, void* into) { static_cast<Row*>(into)->ended = true; };
    return csv_parse(&parser, text.data(), text.size(), on_cell, on_end, &row) == text.size();
  };

  unquoted_.clear();
  unquoted_ends_ = {0};
  // A line with as many separators as the first rows have is more likely a row than part of a cell.
  const auto separators = static_cast<ptrdiff_t>(preview_.empty() ? 1 : preview_.back().size() - 1);
  bool swallows_rows = false;
  for (size_t length = line.size();
       parse(line) && parse("\n") && length < LineReader::kLongestLine;) {
    if (row.ended) {
      cells_.clear();
      for (size_t i = 1; i < unquoted_ends_.size(); ++i) {
        cells_.push_back(Trimmed(unquoted_.data() + unquoted_ends_[i - 1],
                                 unquoted_.data() + unquoted_ends_[i]));
      }
      return absl::OkStatus();
    }
    if (lines_.number() - row_line_ >= kMostLinesInARow) break;
    LINKLOOP_ASSIGN(const bool more, lines_.Next(line));
    if (!more && !swallows_rows && (lines_.unfinished() || !lines_.at_end())) return CutShort();
    if (!more) break;
    length += line.size() + 1;
    swallows_rows = swallows_rows || std::ranges::count(line, separator_) >= separators;
  }
  return BadRow(
      "the quotes do not pair up; a cell with a quote in it must be put in quotes, with its own "
      "quotes doubled");
}

std::string TableReader::Where() const { return absl::StrCat(name(), ", line ", row_line_, ": "); }

absl::string_view TableReader::separator_name() const {
  switch (separator_) {
    case '\t':
      return "tabs";
    case ';':
      return "semicolons";
    case ',':
      return "commas";
    case '|':
      return "bars";
    default:
      return "blanks";
  }
}

absl::Status ReadTable(const std::string& path, absl::string_view place,
                       absl::FunctionRef<absl::Status(TableReader&)> read) {
  if (path == kStandardInput)
    return Invalid(place, "only the events can come from standard input; name a file");
  int files = 0;
  const auto take = [&](ByteSource& bytes) {
    if (++files > 1) return Invalid(place, path, " holds several files; name one of them");
    LineReader lines(bytes);
    LINKLOOP_TRY(lines.ReadPrefix());
    TableReader table(lines);
    return read(table);
  };
  LINKLOOP_TRY(ForEachFile(path, place, take));
  return files > 0 ? absl::OkStatus() : Invalid(place, path, " holds no file");
}

absl::Status ForEachRow(TableReader& table, absl::FunctionRef<absl::Status(Cells)> take) {
  while (true) {
    const absl::StatusOr<Cells> cells = table.Next();
    if (cells.ok() && cells->empty()) return absl::OkStatus();
    if (cells.ok() && OpensComment(cells->front())) continue;
    const absl::Status status = cells.ok() ? take(*cells) : cells.status();
    if (!status.ok()) return AtRow(table.Where(), status);
  }
}

}  // namespace linkloop
