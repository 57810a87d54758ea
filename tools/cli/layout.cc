#include "tools/cli/layout.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace linkloop {

std::string Format(const Table& table, absl::string_view alignment) {
  std::vector<int> widths(alignment.size());
  for (const auto& row : table) {
    for (size_t i = 0; row.size() > 1 && i < row.size(); ++i) {
      widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
    }
  }
  std::string text;
  for (const auto& row : table) {
    std::string line = row.size() == 1 ? row.front() : "";
    for (size_t i = 0; row.size() > 1 && i < row.size(); ++i) {
      absl::StrAppendFormat(&line, "  %*s", alignment[i] == 'l' ? -widths[i] : widths[i], row[i]);
    }
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

std::string Wrapped(absl::string_view paragraph, absl::string_view indent) {
  constexpr size_t kWidth = 100;
  std::string text(indent);
  size_t line_start = 0;
  for (const absl::string_view word : absl::StrSplit(paragraph, ' ')) {
    const size_t used = text.size() - line_start;
    if (used > indent.size() && used + word.size() >= kWidth) {
      line_start = text.size() + 1;
      absl::StrAppend(&text, "\n", indent);
    } else if (used > indent.size()) {
      text += ' ';
    }
    absl::StrAppend(&text, word);
  }
  return text + "\n";
}

std::string FormatFacts(const std::string& heading, const std::vector<Fact>& facts) {
  Table table = {{heading}};
  for (const auto& [label, text] : facts) table.push_back({label, text});
  return Format(table, "ll");
}

}  // namespace linkloop
