// Tables and paragraphs for a terminal.

#ifndef LINKLOOP_TOOLS_CLI_LAYOUT_H_
#define LINKLOOP_TOOLS_CLI_LAYOUT_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "sim/output/description.h"

namespace linkloop {

using Table = std::vector<std::vector<std::string>>;

// `alignment` has an l or an r for each column. A row of one cell is a heading.
std::string Format(const Table& table, absl::string_view alignment);

// Breaks between words, and indents every line.
std::string Wrapped(absl::string_view paragraph, absl::string_view indent);

std::string FormatFacts(const std::string& heading, const std::vector<Fact>& facts);

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_LAYOUT_H_
