#include "sim/output/figures.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace linkloop {

std::string Grouped(uint64_t count) {
  std::string text = absl::StrCat(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string Counted(uint64_t count, absl::string_view noun) {
  return absl::StrCat(Grouped(count), " ", noun, count == 1 ? "" : "s");
}

std::string Figure(std::optional<double> value, int digits, bool with_sign) {
  if (!value) return "-";
  if (*value == 0) return "0";
  const std::string rounded = absl::StrFormat("%.*e", digits - 1, *value);
  const int decimals = digits - 1 - std::stoi(rounded.substr(rounded.find('e') + 1));
  return absl::StrCat(with_sign && *value > 0 ? "+" : "",
                      absl::StrFormat("%.*f", std::max(decimals, 0), *value));
}

std::string Listed(const std::vector<std::string>& items) {
  if (items.size() < 2) return absl::StrJoin(items, "");
  return absl::StrCat(absl::StrJoin(items.begin(), items.end() - 1, ", "), " and ", items.back());
}

std::string Printable(absl::string_view text) {
  const std::string valid =
      boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
  const bool plain = valid == text && std::ranges::none_of(text, absl::ascii_iscntrl) &&
                     !absl::StrContains(text, "\uFFFE") && !absl::StrContains(text, "\uFFFF");
  return plain ? valid : absl::CHexEscape(text);
}

}  // namespace linkloop
