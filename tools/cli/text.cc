#include "tools/cli/text.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/predict/catalogue.h"
#include "proto/notes.pb.h"

namespace linkloop {
namespace {

using Table = std::vector<std::vector<std::string>>;

// `alignment` has an l or an r for each column. A row of one cell is a heading.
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

std::string Grouped(uint64_t count) {
  std::string text = absl::StrCat(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string Counted(uint64_t count, absl::string_view noun) {
  return absl::StrCat(Grouped(count), " ", noun, count == 1 ? "" : "s");
}

// In plain decimals, with this many significant digits.
std::string Figure(std::optional<double> value, int digits, bool with_sign) {
  if (!value) return "-";
  if (*value == 0) return "0";
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(*value))));
  return absl::StrCat(with_sign && *value > 0 ? "+" : "",
                      absl::StrFormat("%.*f", std::max(decimals, 0), *value));
}

bool IsHeadline(const Effect& row) { return row.metric->options().GetExtension(proto::headline); }

void AddEffects(const ArmSummary& arm, Table& table) {
  std::string heading =
      absl::StrCat("\n", arm.name, ": ", Counted(std::llround(arm.links_added), "link"), " added");
  if (arm.links_present < 0.5 * arm.links_added) {
    absl::StrAppend(&heading, ", of which ", Grouped(std::llround(arm.links_present)),
                    " remain as recommended");
  }
  if (arm.shortfall > 0) {
    absl::StrAppend(&heading, ", ", Grouped(std::llround(arm.shortfall)), " short of the budget");
  }
  table.push_back({heading});
  table.push_back({"metric", "control", "value", "effect", "95% interval", "per 1,000 links"});
  for (const Effect& row : arm.effects) {
    if (!IsHeadline(row)) continue;
    std::optional<double> per_thousand;
    if (row.effect && arm.links_added > 0) per_thousand = 1000 * *row.effect / arm.links_added;
    const std::string interval =
        row.low ? absl::StrCat(Figure(row.low, 3, true), " to ", Figure(row.high, 3, true)) : "-";
    table.push_back({std::string(row.metric->name()), Figure(row.control, 4, false),
                     Figure(row.value, 4, false), Figure(row.effect, 3, true), interval,
                     Figure(per_thousand, 2, true)});
  }
}

std::string Caveats(const Summary& summary) {
  const proto::Scenario& scenario = summary.header.scenario();
  std::string text = scenario.replicates() > 1
                         ? "Intervals are simulation noise, given this log and this model of "
                           "acceptance.\n"
                         : "One replicate gives no interval; use --replicates 5 or more.\n";
  const std::span<const ArmSummary> arms = std::span(summary.arms).subspan(1);
  if (std::ranges::any_of(arms, [](const ArmSummary& arm) {
        return arm.links_added > 0 && arm.links_present == 0;
      })) {
    text +=
        "An arm's links lapsed before this step. See mean_effect in summary.csv, and keep\n"
        "--step and --every within --link-lifetime.\n";
  }
  const auto [least, most] = std::ranges::minmax_element(arms, {}, &ArmSummary::links_added);
  if (most->links_added > 1.1 * least->links_added) {
    absl::StrAppend(&text, "The arms added unequal numbers of links. To compare like with like, ",
                    scenario.has_budget() ? "lower" : "set", " --budget.\n");
  }
  return text;
}

}  // namespace

std::string DescribeInput(const std::string& path, const proto::InputSummary& input) {
  std::vector<std::string> dropped;
  const auto note = [&](uint64_t count, absl::string_view noun, absl::string_view reason) {
    if (count > 0) dropped.push_back(absl::StrCat(Counted(count, noun), reason));
  };
  note(input.self_interactions(), "self-interaction", "");
  note(input.without_user(), "row", " without a source or target");
  note(input.out_of_range(), "row", " outside --from and --until");
  return Format(
      {{absl::StrCat("Read ", Counted(input.rows(), "row"), " from ", path)},
       {"layout", input.layout()},
       {"kept",
        absl::StrCat(Counted(input.events(), "event"), " among ", Counted(input.users(), "user"))},
       {"dropped", dropped.empty() ? "nothing" : absl::StrJoin(dropped, ", ")},
       {"time", absl::StrCat(FormatTime(input.first_time()), " to ", FormatTime(input.last_time()),
                             " (", DescribeDuration(input.last_time() - input.first_time()), ")")}},
      "ll");
}

std::string DescribeProfile(const LogProfile& profile) {
  Table counts = {{"\nCounts"},
                  {"distinct links", Grouped(profile.links)},
                  {"users who are a source", Grouped(profile.sources)},
                  {"users who are a target", Grouped(profile.targets)}};
  for (const auto& [type, events] : profile.events_by_type) {
    counts.push_back({absl::Utf8SafeCHexEscape(type) + " events", Grouped(events)});
  }
  constexpr uint64_t kLongestBar = 30;
  const uint64_t most = std::ranges::max(profile.periods, {}, &LogProfile::Period::events).events;
  Table activity = {{"\nActivity in periods of " + FormatDuration(profile.period)},
                    {"from", "new users", "new links", "events"}};
  for (const LogProfile::Period& period : profile.periods) {
    activity.push_back({FormatTime(period.start), Grouped(period.new_users),
                        Grouped(period.new_links), Grouped(period.events),
                        std::string((kLongestBar * period.events + most - 1) / most, '#')});
  }
  return Format(counts, "lr") + Format(activity, "lrrrl");
}

std::string DescribeRun(const proto::Header& header) {
  const proto::Scenario& scenario = header.scenario();
  std::vector<std::string> arms;
  for (const proto::Arm& arm : scenario.arm()) arms.push_back(arm.name());
  const std::string acceptance = scenario.has_budget()
                                     ? Counted(scenario.budget(), "link") + " accepted a round"
                                     : absl::StrCat("accept ", scenario.accept());
  return Format(
      {{absl::StrCat("Running ", Counted(scenario.replicates(), "replicate"), " of ",
                     absl::StrJoin(arms, ", "))},
       {"clock",
        absl::StrCat("warm-up ", scenario.warmup(), ", then ", Counted(header.steps() - 1, "step"),
                     " of ", scenario.step(), "; links last ", scenario.link_lifetime())},
       {"rounds",
        absl::StrCat("every ", scenario.every(), ", top ", scenario.top_k(), " for ",
                     proto::Scenario::Audience_Name(scenario.audience()), " users, ", acceptance)}},
      "ll");
}

std::string DescribeEffects(const Summary& summary) {
  const std::string mean = absl::StrCat(
      " at step ", summary.step,
      summary.step + 1 == summary.header.steps() ? " (the last)" : " (the last whole one)",
      ", as a mean of ", Counted(summary.header.scenario().replicates(), "replicate"));
  if (summary.arms.size() == 1) {
    Table table = {{"The control" + mean}};
    for (const Effect& row : summary.arms.front().effects) {
      if (!IsHeadline(row)) continue;
      table.push_back({std::string(row.metric->name()), Figure(row.value, 4, false)});
    }
    return Format(table, "ll");
  }
  Table table = {{"Effects against the control" + mean}};
  for (const ArmSummary& arm : std::span(summary.arms).subspan(1)) AddEffects(arm, table);
  return Format(table, "lrrrrr") + "\n" + Caveats(summary);
}

std::string DescribeCatalogue() {
  Table predictors = {{"Predictors (--predictors name:option=value,name)"}};
  for (const PredictorKind& kind : PredictorKinds()) {
    predictors.push_back({kind.name, kind.help});
    for (const PredictorOption& option : kind.options) {
      predictors.push_back(
          {"  " + option.name,
           absl::StrCat("  ", option.help, ": ", absl::StrJoin(option.choices, ", "), " (default ",
                        option.choices.front(), ")")});
    }
  }
  Table columns = {{"\nColumns of trace.csv"},
                   {"arm", "the arm's name"},
                   {"replicate", "from 0"},
                   {"step", "from 0, which is the warm-up"},
                   {"time", "the end of the step, UTC"}};
  for (const Column* column : MeasureColumns()) {
    columns.push_back({std::string(column->name()), column->options().GetExtension(proto::help)});
  }
  return Format(predictors, "ll") + Format(columns, "ll");
}

}  // namespace linkloop
