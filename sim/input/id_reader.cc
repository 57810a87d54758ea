#include "sim/input/id_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/formula_guard.h"

namespace linkloop {
namespace {

bool IsDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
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
  if (cell.size() < 3) return absl::OkStatus();
  const absl::string_view front = cell.substr(0, cell.size() - 2);
  const absl::string_view back = cell.substr(front.size());
  // pandas writes 12 as 12.0 once a value is missing.
  if (back == ".0" && IsDigits(front)) cell = front;
  if (front.back() == '+' && absl::ascii_tolower(front[front.size() - 2]) == 'e' &&
      IsDigits(back)) {
    return Invalid("the id ", Quoted(cell), " has been rounded, as a spreadsheet does, so ",
                   "different users have merged; export the ids as text");
  }
  return absl::OkStatus();
}

}  // namespace linkloop
