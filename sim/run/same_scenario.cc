#include "sim/run/same_scenario.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/draws.h"
#include "sim/output/figures.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {
namespace {

proto::Scenario Deciding(proto::Scenario scenario) {
  scenario.clear_input();
  scenario.clear_question();
  scenario.clear_baseline();
  return WithoutPaths(std::move(scenario));
}

std::vector<std::string> LinesOf(const proto::Scenario& scenario) {
  std::vector<std::string> lines = absl::StrSplit(FormatScenario(Deciding(scenario)), '\n');
  for (std::string& line : lines) absl::StripAsciiWhitespace(&line);
  return lines;
}

}  // namespace

uint64_t HashOfScenario(const proto::Scenario& scenario) {
  return HashText(Deciding(scenario).SerializeAsString());
}

std::string DescribeDifference(const proto::Scenario& was, const proto::Scenario& is) {
  const std::vector<std::string> old_lines = LinesOf(was);
  const std::vector<std::string> new_lines = LinesOf(is);
  const auto [old_line, new_line] = std::ranges::mismatch(old_lines, new_lines);
  if (old_line == old_lines.end() || new_line == new_lines.end()) return "";
  if (was.arm_size() != is.arm_size())
    return absl::StrCat(Counted(was.arm_size(), "arm"), ", not ", is.arm_size());
  const auto field = [](const std::string& line) { return line.substr(0, line.find(':')); };
  if (field(*old_line) == field(*new_line))
    return Printable(
        absl::StrCat(*old_line, ", not", new_line->substr(field(*new_line).size() + 1)));
  const bool dropped =
      !old_line->empty() && std::find(new_line, new_lines.end(), *old_line) == new_lines.end();
  return Printable(dropped ? *old_line : "no " + *new_line);
}

}  // namespace linkloop
