// Text that a spreadsheet would run as a formula is written with an apostrophe in front, which
// reading takes off again.

#ifndef LINKLOOP_SIM_FORMULA_GUARD_H_
#define LINKLOOP_SIM_FORMULA_GUARD_H_

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace linkloop {

// A bare @handle or signed number can run nothing, and ids should match the log's where they can.
// Leading apostrophes are looked past, so that two ids never come out the same.
inline bool NeedsGuard(absl::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty() || !absl::StrContains("=+-@\t\r", text.front())) return false;
  const auto harmless = [first = text.front()](char c) {
    if (first == '@') return absl::ascii_isalnum(c) || absl::StrContains("_.@", c);
    return (first == '+' || first == '-') && (absl::ascii_isdigit(c) || c == '.');
  };
  return text.size() == 1 || !std::ranges::all_of(text.substr(1), harmless);
}

inline absl::string_view Unguarded(absl::string_view text) {
  return absl::StartsWith(text, "'") && NeedsGuard(text) ? text.substr(1) : text;
}

}  // namespace linkloop

#endif  // LINKLOOP_SIM_FORMULA_GUARD_H_
