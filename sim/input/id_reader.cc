#include "sim/input/id_reader.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/formula_guard.h"

namespace linkloop {
namespace {

// Any mark of a real number lies among the last four bytes. No branch depends on the length.
bool EndsInDigits(absl::string_view text) {
  int others = 0;
  for (size_t back = 1; back <= 4; ++back)
    others +=
        static_cast<unsigned>(text[text.size() - std::min(back, text.size())] - '0') > 9 ? 1 : 0;
  return others == 0;
}

bool Contains(const std::vector<absl::string_view>& texts, absl::string_view text) {
  return std::ranges::find(texts, text) != texts.end();
}

}  // namespace

IdReader::IdReader(const std::vector<absl::string_view>& sources)
    : missing_{"NA", "NaN", "nan", "NULL", "null", "None"} {
  const bool has_names = std::ranges::any_of(sources, [&](absl::string_view id) {
    return std::ranges::any_of(id, absl::ascii_isalpha) && !Contains(missing_, id);
  });
  std::erase_if(missing_,
                [&](absl::string_view mark) { return has_names && Contains(sources, mark); });
  missing_.insert(missing_.end(), {"\\N", "<NA>", "N/A", "#N/A"});
}

absl::Status IdReader::Read(absl::string_view& cell) const {
  if (cell.empty()) return absl::OkStatus();
  if (!absl::ascii_isdigit(cell.front())) {
    cell = cell.size() <= 4 && Contains(missing_, cell) ? "" : Unguarded(cell);
    return absl::OkStatus();
  }
  return EndsInDigits(cell) ? absl::OkStatus() : ReadReal(cell);
}

absl::Status IdReader::ReadReal(absl::string_view& cell) const {
  const size_t mark = cell.find_first_of("eE");
  const bool has_exponent =
      mark != absl::string_view::npos && (absl::StrContains(cell, '+') || cell[1] == '.');
  double value = 0;
  if (!(has_exponent || absl::EndsWith(cell, ".0")) || !absl::SimpleAtod(cell, &value))
    return absl::OkStatus();
  if (!has_exponent && value < 0x1p53) {
    // pandas writes 12 as 12.0 once a value is missing.
    cell.remove_suffix(2);
    return absl::OkStatus();
  }
  if (value < 1e15 && value == std::floor(value) && cell[mark] == 'e') {
    // R writes 100000 as 1e+05 because that is shorter, and NumPy writes every digit.
    std::string digits = absl::StrCat(static_cast<int64_t>(value));
    if (cell.size() < digits.size() || mark > 16) {
      cell = *written_out_.insert(std::move(digits)).first;
      return absl::OkStatus();
    }
  }
  return Invalid("the id ", Quoted(cell), " has been rounded, as a spreadsheet does, so ",
                 "different users have merged; export the ids as text");
}

}  // namespace linkloop
