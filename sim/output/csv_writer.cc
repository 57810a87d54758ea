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
  const std::string cell = absl::StrCat(NeedsGuard(text) ? "'" : "", text);
  if (std::ranges::none_of(cell, [](char c) {
        return c == ',' || c == '"' || c == ';' || absl::ascii_iscntrl(c);
      })) {
    return Cell(cell);
  }
  std::string quoted(2 * cell.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
  return Cell(quoted);
}

CsvWriter& CsvWriter::Count(uint64_t count) { return Cell(absl::AlphaNum(count).Piece()); }

CsvWriter& CsvWriter::Real(std::optional<double> value) {
  if (!value) return Cell("");
  std::array<char, 32> digits{};
  const absl::string_view text(
      digits.data(), std::to_chars(digits.begin(), digits.end(), *value).ptr - digits.data());
  return Cell(absl::StrCat(text, text.find_first_of(".e") == absl::string_view::npos ? ".0" : ""));
}

CsvWriter& CsvWriter::Instant(Time time) {
  if (std::exchange(last_time_, time) != time) last_time_text_ = FormatTime(time);
  return Cell(last_time_text_);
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
