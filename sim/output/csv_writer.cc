#include "sim/output/csv_writer.h"

#include <csv.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "core/status.h"
#include "sim/formula_guard.h"

namespace linkloop {

absl::StatusOr<CsvWriter> CsvWriter::Create(const std::filesystem::path& path,
                                            absl::string_view header) {
  LINKLOOP_ASSIGN(OutputFile file, OutputFile::Create(path));
  CsvWriter writer(std::move(file));
  if (!header.empty()) writer.Cell(header).EndRow();
  return writer;
}

CsvWriter& CsvWriter::Text(absl::string_view text) {
  const bool needs_quotes = std::ranges::any_of(
      text, [](char c) { return c == ',' || c == '"' || c == ';' || absl::ascii_iscntrl(c); });
  const bool needs_guard = NeedsGuard(text);
  if (!needs_quotes && !needs_guard) return Cell(text);
  const std::string cell = absl::StrCat(needs_guard ? "'" : "", text);
  if (!needs_quotes) return Cell(cell);
  std::string quoted(2 * cell.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
  return Cell(quoted);
}

CsvWriter& CsvWriter::Count(uint64_t count) { return Cell(absl::AlphaNum(count).Piece()); }

CsvWriter& CsvWriter::Whole(int64_t number) { return Cell(absl::AlphaNum(number).Piece()); }

CsvWriter& CsvWriter::Real(std::optional<double> value) {
  if (!value) return Cell("");
  std::array<char, 32> digits{};
  const absl::string_view text(
      digits.data(), std::to_chars(digits.begin(), digits.end(), *value).ptr - digits.data());
  return Cell(absl::StrCat(text, text.find_first_of(".e") == absl::string_view::npos ? ".0" : ""));
}

CsvWriter& CsvWriter::Instant(Time time) {
  if (time % kSecond != 0 || time < kEarliest || time > kLatest) return Cell(FormatTime(time));
  if (time < day_ || time >= day_ + kDay) {
    day_ = time - (time - kEarliest) % kDay;
    day_text_ = FormatTime(day_);
  }
  // The text ends in hh:mm:ssZ.
  auto digit = day_text_.end() - 9;
  for (const Duration part :
       {(time - day_) / kHour, (time - day_) / kMinute % 60, (time - day_) / kSecond % 60}) {
    digit[0] = static_cast<char>('0' + part / 10);
    digit[1] = static_cast<char>('0' + part % 10);
    digit += 3;
  }
  return Cell(day_text_);
}

CsvWriter& CsvWriter::Cell(absl::string_view cell) {
  row_.append(cell.data(), cell.size()).push_back(',');
  return *this;
}

void CsvWriter::EndRow() {
  row_.back() = '\n';
  file_.Write(row_);
  row_.clear();
}

}  // namespace linkloop
