#include "core/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/status.h"

namespace linkloop {
namespace {

size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

absl::Status UnknownName(absl::string_view what, absl::string_view name,
                         const std::vector<std::string>& known) {
  const std::string typed = absl::AsciiStrToLower(name);
  size_t least = 2 + typed.size() / 3;
  std::string suggestion = ".";
  for (const std::string& candidate : known) {
    const bool abbreviates = typed.size() > 3 && absl::StartsWith(candidate, typed);
    const size_t distance = abbreviates ? 1 : EditDistance(typed, candidate);
    if (distance < least) {
      least = distance;
      suggestion = absl::StrCat("; did you mean ", Quoted(candidate), "?");
    }
  }
  return Invalid("unknown ", what, " ", Quoted(name), suggestion,
                 known.empty() ? " There are none." : " Choose from: ", absl::StrJoin(known, ", "));
}

std::string Quoted(absl::string_view text) {
  constexpr size_t kLongest = 80;
  return absl::StrCat("\"", absl::Utf8SafeCHexEscape(text.substr(0, kLongest)),
                      text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace linkloop
