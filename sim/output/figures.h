// Numbers and lists in text for people.

#ifndef LINKLOOP_SIM_OUTPUT_FIGURES_H_
#define LINKLOOP_SIM_OUTPUT_FIGURES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace linkloop {

// "1,234"
std::string Grouped(uint64_t count);

// "1,234 links"
std::string Counted(uint64_t count, absl::string_view noun);

// In plain decimals, with this many significant digits, or "-" if it is undefined.
std::string Figure(std::optional<double> value, int digits, bool with_sign);

// "a, b and c"
std::string Listed(const std::vector<std::string>& items);

// A user's text, unless it is not UTF-8 or has control characters. Its bytes are then escaped as in
// C, since neither JSON nor XML can hold them and a terminal would obey them.
std::string Printable(absl::string_view text);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_FIGURES_H_
