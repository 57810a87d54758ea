#include "tools/cli/text.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/predict/catalogue.h"
#include "proto/notes.pb.h"
#include "sim/output/description.h"
#include "sim/output/figures.h"
#include "sim/output/report/findings.h"
#include "sim/scenario/options.h"
#include "tools/cli/layout.h"

namespace linkloop {
namespace {

void AddEffects(const Summary& summary, const ArmSummary& arm, Table& table) {
  std::string heading = absl::StrCat("\n", Printable(arm.name), ": ",
                                     Counted(std::llround(arm.links_added), "link"), " added");
  if (arm.mostly_gone()) {
    absl::StrAppend(&heading, ", of which ", Grouped(std::llround(arm.links_present)),
                    " remain as recommended");
  }
  if (arm.shortfall > 0) {
    absl::StrAppend(&heading, ", ", Grouped(std::llround(arm.shortfall)), " short of the budget");
  }
  table.push_back({heading});
  table.push_back({"metric", summary.baseline == 0 ? "control" : "baseline", "value", "effect",
                   "95% interval", "per 1,000 links"});
  for (size_t i = 0; i < summary.columns.size(); ++i) {
    const Effect& row = arm.effects[i];
    if (!IsHeadline(summary.header, summary.columns[i]) || !row.value) continue;
    std::optional<double> effect;
    std::string interval = "-";
    if (row.effect) effect = row.effect->mean;
    if (effect && row.effect->margin) {
      const double margin = *row.effect->margin;
      interval = absl::StrCat(Figure(*effect - margin, 3, true), " to ",
                              Figure(*effect + margin, 3, true));
    }
    table.push_back({summary.columns[i].name, Figure(row.baseline, 4, false),
                     Figure(row.value, 4, false), Figure(effect, 3, true), interval,
                     Figure(row.per_thousand, 2, true)});
  }
}

std::string DescribeEffects(const Summary& summary) {
  const std::string mean = absl::StrCat(
      " at step ", summary.step,
      summary.step + 1 == summary.header.steps() ? " (the last)" : " (the last whole one)",
      ", as a mean of ", Counted(summary.header.scenario().replicates(), "replicate"));
  const ArmSummary& baseline = summary.arms[summary.baseline];
  if (summary.arms.size() == 1) {
    Table table = {{"The control" + mean}};
    for (size_t i = 0; i < summary.columns.size(); ++i) {
      const std::optional<double> value = baseline.effects[i].value;
      if (!IsHeadline(summary.header, summary.columns[i]) || !value) continue;
      table.push_back({summary.columns[i].name, Figure(value, 4, false)});
    }
    return Format(table, "ll");
  }
  const std::string against =
      summary.baseline == 0
          ? "the control"
          : absl::StrCat(Printable(baseline.name), " (",
                         Counted(std::llround(baseline.links_added), "link"), " added)");
  Table table = {{"Effects against " + against + mean}};
  for (const ArmSummary& arm : summary.arms) {
    if (&arm != &baseline) AddEffects(summary, arm, table);
  }
  return Format(table, "lrrrrr");
}

}  // namespace

std::string DescribeInput(const proto::Input& input, const proto::InputSummary& summary) {
  return FormatFacts("Read " + DescribeSource(input, summary), InputFacts(summary));
}

std::string DescribeStream(const proto::InputSummary& summary) {
  std::vector<Fact> facts = InputFacts(summary);
  std::erase_if(facts, [](const Fact& fact) {
    return fact.label != "layout" && fact.label != "late events";
  });
  return FormatFacts("Following standard input from " + FormatTime(summary.first_time()), facts);
}

std::string DescribeProfile(const LogProfile& profile) {
  Table counts = {{"\nCounts"},
                  {"distinct links", Grouped(profile.links)},
                  {"users who are a source", Grouped(profile.sources)},
                  {"users who are a target", Grouped(profile.targets)}};
  for (const auto& [type, events] : profile.events_by_type) {
    counts.push_back({Printable(type) + " events", Grouped(events)});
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

std::string DescribeRun(const proto::Header& header, std::optional<uint64_t> kept) {
  const proto::Scenario& scenario = header.scenario();
  std::vector<std::string> arms;
  for (const proto::Arm& arm : scenario.arm()) arms.push_back(Printable(arm.name()));
  std::vector<Fact> facts = RunFacts(header);
  if (kept)
    facts.push_back({"resumed", *kept == 0 ? "from the start"
                                           : absl::StrCat("with ", Counted(*kept, "row"),
                                                          " of the trace kept")});
  return FormatFacts(
      absl::StrCat(header.has_study() ? Printable(header.study()) + ": running " : "Running ",
                   Counted(scenario.replicates(), "replicate"), " of ", absl::StrJoin(arms, ", ")),
      facts);
}

std::string DescribeResults(const Results& results) {
  std::vector<std::string> parts;
  const bool several = results.summaries.size() > 1;
  const bool has_findings = absl::c_any_of(results.report.robustness(),
                                           [](const auto& one) { return !one.finding().empty(); });
  for (const std::string& flaw : results.report.flaw())
    parts.push_back(Wrapped("Warning: " + flaw, ""));
  std::vector<std::string> caveats;
  for (const Summary& summary : results.summaries) {
    if (!several || !has_findings) {
      parts.push_back((several ? Printable(summary.name) + "\n" : "") + DescribeEffects(summary));
    }
    for (const std::string& caveat : Caveats(summary)) {
      if (!absl::c_linear_search(caveats, caveat)) caveats.push_back(caveat);
    }
  }
  for (const proto::report::Robustness& robustness : results.report.robustness()) {
    if (!robustness.finding().empty()) parts.push_back(WithQuotes(robustness.title()) + "\n");
    for (const proto::report::Fact& finding : robustness.finding()) {
      parts.push_back(
          absl::StrCat(finding.label(), "\n", Wrapped(WithQuotes(finding.text()), "  ")));
    }
  }
  if (!caveats.empty()) parts.emplace_back();
  for (const std::string& caveat : caveats) parts.back() += Wrapped(caveat, "");
  return absl::StrJoin(parts, "\n");
}

std::string DescribeScores(const ScoreTable& scores) {
  constexpr std::array kHeadings = {"Accuracy", "The lists",
                                    "The training graph with the lists added"};
  std::vector<std::string> parts;
  for (size_t topic = 0; topic < kHeadings.size(); ++topic) {
    std::vector<absl::string_view> names;
    Table table = {{kHeadings[topic]}, {"predictor"}};
    for (const ScoreColumn& column : scores.columns) {
      const auto has = [&](const ScoreTable::Row& row) { return row.values.contains(column.name); };
      if (column.topic != topic || std::ranges::none_of(scores.rows, has)) continue;
      names.push_back(column.name);
      table.back().emplace_back(column.name);
    }
    const auto add = [&](const std::string& label, const Readings& values) {
      table.push_back({label});
      for (const absl::string_view name : names) {
        const std::optional<double> value = ValueOf(values, name);
        const bool tiny = value && *value != 0 && std::abs(*value) < 0.001;
        table.back().push_back(!value || tiny ? Figure(value, 2, false)
                                              : absl::StrFormat("%.4f", *value));
      }
    };
    for (const ScoreTable::Row& row : scores.rows) {
      if (&row == &scores.rows.front() && topic != ScoreColumn::kNetwork) continue;
      add(Printable(row.name), row.values);
      if (scores.repeats > 1) add("  +-", row.spreads);
    }
    if (!names.empty())
      parts.push_back(Format(table, absl::StrCat("l", std::string(names.size(), 'r'))));
  }
  parts.emplace_back();
  for (const std::string& note : scores.notes) parts.back() += Wrapped(note, "");
  parts.back() += "`linkloop list` says what each column means.\n";
  return absl::StrJoin(parts, "\n");
}

std::string DescribeCatalogue() {
  Table predictors = {{"Predictors (--predictors name:option=value,name)"}};
  for (const SharedKind& kind : PredictorKinds()) {
    predictors.push_back({kind->name, kind->help});
    for (const PredictorOption& option : kind->options) {
      predictors.push_back(
          {"  " + option.name,
           absl::StrCat(
               "  ", option.help, ": ", DescribeValues(option),
               option.usual.empty() ? "" : absl::StrCat(" (default ", option.usual, ")"))});
    }
  }
  Table columns = {{"\nColumns of trace.csv"},
                   {"arm", "the arm's name"},
                   {"replicate", "from 0"},
                   {"step", "from 0, which is the warm-up"},
                   {"time", "the end of the step, UTC"}};
  const auto add = [&](const google::protobuf::Descriptor* measures, absl::string_view suffix) {
    for (const Option* field : OptionsOf(*measures)) {
      columns.push_back(
          {absl::StrCat(field->name(), suffix),
           absl::StrCat(
               field->options().GetExtension(proto::help),
               field->options().GetExtension(proto::on_request) ? " (with --metrics)" : "")});
    }
  };
  add(proto::Measures::descriptor(), "");
  columns.push_back(
      {"\nWith --cohort or --treated, for cohort, treated@SHARE and untreated@SHARE"});
  add(proto::SubsetMeasures::descriptor(), ":USERS");
  columns.push_back({"\nWith --groups"});
  add(proto::GroupMeasures::descriptor(), ":GROUP");
  Table scores = {{"\nColumns of `linkloop evaluate`"}};
  for (const ScoreColumn& column : ScoreColumns())
    scores.push_back({std::string(column.name), column.help()});
  return Format(predictors, "ll") + Format(columns, "ll") + Format(scores, "ll");
}

}  // namespace linkloop
