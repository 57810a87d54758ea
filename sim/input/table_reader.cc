#include "sim/input/table_reader.h"

#include <csv.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/status.h"

namespace linkloop {
namespace {

constexpr size_t kBlock = 1 << 18;
constexpr size_t kLongestRow = 1 << 24;

bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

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

absl::StatusOr<TableReader> TableReader::Open(const std::string& path, absl::string_view place) {
  TableReader reader;
  reader.path_ = path;
  auto source = ByteSource::Open(path);
  if (!source.ok()) return Invalid(place, source.status().message());
  reader.source_ = *std::move(source);
  while (reader.source_ != nullptr && reader.buffer_.size() < kBlock) LINKLOOP_TRY(reader.Refill());
  const absl::string_view text = reader.buffer_;
  if (absl::StrContains(text, '\0')) {
    return Invalid(path, " is not a UTF-8 text table; save it as CSV in UTF-8");
  }
  if (absl::StartsWith(text, "\xEF\xBB\xBF")) reader.position_ = 3;
  if (!absl::StrContains(text, '\n')) reader.line_end_ = '\r';
  reader.separator_ = FindSeparator(text.substr(reader.position_), reader.line_end_);
  return reader;
}

absl::Status TableReader::Refill() {
  if (!previewing_) buffer_.erase(0, std::exchange(position_, 0));
  const size_t size = buffer_.size();
  buffer_.resize(size + kBlock);
  LINKLOOP_ASSIGN(const size_t read, source_->Read({buffer_.data() + size, kBlock}));
  buffer_.resize(size + read);
  if (read == 0) source_ = nullptr;
  return absl::OkStatus();
}

absl::StatusOr<bool> TableReader::NextLine(absl::string_view& line) {
  size_t end = 0;
  while ((end = buffer_.find(line_end_, position_)) == std::string::npos && source_ != nullptr) {
    if (buffer_.size() - position_ > kLongestRow) {
      return Invalid(path_, ", line ", lines_ + 1, ": the line is longer than 16 MB");
    }
    LINKLOOP_TRY(Refill());
  }
  if (position_ >= buffer_.size()) return false;
  end = std::min(end, buffer_.size());
  line = {buffer_.data() + position_, end - position_};
  position_ = end + 1;
  ++lines_;
  return true;
}

absl::StatusOr<Cells> TableReader::Next() {
  do {
    absl::string_view line;
    LINKLOOP_ASSIGN(const bool more, NextLine(line));
    if (!more) return Cells();
    row_line_ = lines_;
    if (!Split(line)) LINKLOOP_TRY(SplitQuoted(line));
  } while (std::ranges::all_of(cells_, &absl::string_view::empty));
  return Cells(cells_);
}

// Splits a line in place, unless a cell opens with a quote.
bool TableReader::Split(absl::string_view line) {
  cells_.clear();
  const char* const end = line.end();
  const char separator = separator_;
  for (const char* next = line.begin(); next <= end; ++next) {
    const char* const begin = next;
    if (separator == ' ') {
      while (next < end && !IsBlank(*next)) ++next;
      if (next == begin) continue;
      cells_.emplace_back(begin, next - begin);
    } else {
      while (next < end && *next != separator) ++next;
      cells_.push_back(Trimmed(begin, next));
    }
    const bool quoted = !cells_.back().empty() && cells_.back().front() == '"';
    if (quoted && (separator != ' ' || !OpensComment(cells_.front()))) return false;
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
    std::vector<std::string>& cells;
    bool ended = false;
  } row{unquoted_};
  const auto parse = [&](absl::string_view text) {
    const auto on_cell = [](void* bytes, size_t size, void* into) {
      static_cast<Row*>(into)->cells.emplace_back(static_cast<const char*>(bytes), size);
    };
    const auto on_end = [](int /*mark*/, void* into) { static_cast<Row*>(into)->ended = true; };
    return csv_parse(&parser, text.data(), text.size(), on_cell, on_end, &row) == text.size();
  };

  unquoted_.clear();
  for (size_t length = line.size(); parse(line) && parse("\n") && length < kLongestRow;) {
    if (row.ended) {
      cells_.clear();
      for (const std::string& cell : unquoted_) {
        cells_.push_back(Trimmed(cell.data(), cell.data() + cell.size()));
      }
      return absl::OkStatus();
    }
    LINKLOOP_ASSIGN(const bool more, NextLine(line));
    if (!more) break;
    length += line.size() + 1;
  }
  return Invalid(Where(),
                 "the quotes do not pair up; a cell with a quote in it must be put in "
                 "quotes, with its own quotes doubled");
}

absl::StatusOr<std::vector<std::vector<std::string>>> TableReader::Preview(size_t count) {
  const size_t start = position_;
  previewing_ = true;
  std::vector<std::vector<std::string>> rows;
  while (rows.size() < count) {
    LINKLOOP_ASSIGN(const Cells cells, Next());
    if (cells.empty()) break;
    rows.emplace_back(cells.begin(), cells.end());
  }
  previewing_ = false;
  position_ = start;
  lines_ = 0;
  return rows;
}

std::string TableReader::Where() const { return absl::StrCat(path_, ", line ", row_line_, ": "); }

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

}  // namespace linkloop
