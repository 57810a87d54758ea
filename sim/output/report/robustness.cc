#include "sim/output/report/robustness.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "sim/output/figures.h"
#include "sim/output/report/findings.h"

namespace linkloop {
namespace {

namespace report = proto::report;

// The cases in which one effect is supported either way, and all in which it is tested.
struct Signs {
  Signs(const report::Robustness& table, const report::Robustness::Row& row)
      : cases(row.effect_size()) {
    for (int i = 0; i < row.effect_size(); ++i) {
      const report::Effect& effect = row.effect(i);
      tested += effect.has_p() ? 1 : 0;
      if (!IsSupported(effect)) continue;
      (effect.effect() > 0 ? higher : lower).push_back(Mention(table.condition(i)));
      sizes.push_back(effect.effect());
    }
  }

  // Of the supported effects.
  std::string Range() const {
    const auto [least, most] = std::ranges::minmax(sizes);
    const std::string from = Size(least, 2, /*with_sign=*/true);
    const std::string to = Size(most, 2, /*with_sign=*/true);
    return from == to ? from : absl::StrCat(from, " to ", to);
  }

  std::string Verdict() const {
    if (tested == 0) return "not tested";
    if (!higher.empty() && !lower.empty()) return "changes sign";
    const size_t count = higher.size() + lower.size();
    if (count == 0) return "not supported";
    return absl::StrCat(lower.empty() ? "higher" : "lower", " in ",
                        count == tested && tested > 1 ? "all " : absl::StrCat(count, " of "),
                        tested, tested < cases ? " tested" : "");
  }

  size_t cases;
  std::vector<std::string> higher;
  std::vector<std::string> lower;
  std::vector<double> sizes;
  size_t tested = 0;
};

// The cases in which an arm is tested at all, and what it added in them.
struct Coverage {
  Coverage(const report::Robustness& table, const std::string& arm) {
    for (int i = 0; i < table.condition_size(); ++i) {
      const auto row = absl::c_find_if(
          table.row(), [&](const auto& one) { return one.arm() == arm && one.effect(i).has_p(); });
      if (row == table.row().end()) {
        untested.push_back(Mention(table.condition(i)));
      } else {
        doses.push_back(std::llround(row->links_added(i)));
      }
    }
  }

  std::vector<std::string> untested;
  std::vector<int64_t> doses;
};

std::string Cases(const std::vector<std::string>& names) {
  return names.size() > 3 ? absl::StrCat(names.size(), " of them") : Listed(names);
}

std::string FindingFor(const report::Robustness& table, const std::string& arm) {
  const Coverage coverage(table, arm);
  if (coverage.doses.size() < 2) return "";
  std::vector<std::string> raised;
  std::vector<std::string> lowered;
  std::vector<std::string> partial;
  std::vector<std::string> unsupported;
  std::vector<std::string> flips;
  for (const report::Robustness::Row& row : table.row()) {
    const Signs signs(table, row);
    if (row.arm() != arm || signs.tested == 0) continue;
    std::string title = row.metric().title();
    title.front() = absl::ascii_tolower(title.front());
    if (std::max(signs.higher.size(), signs.lower.size()) == coverage.doses.size()) {
      (signs.lower.empty() ? raised : lowered)
          .push_back(absl::StrCat(title, " (", signs.Range(), ")"));
    } else if (signs.sizes.empty()) {
      unsupported.push_back(title);
    } else if (signs.higher.empty() || signs.lower.empty()) {
      partial.push_back(absl::StrCat(title, " (", signs.Verdict(), ", ", signs.Range(), ")"));
    } else {
      flips.push_back(absl::StrCat("The effect on ", title, " changes sign (", signs.Range(),
                                   "): higher under ", Cases(signs.higher), "; lower under ",
                                   Cases(signs.lower), "."));
    }
  }
  std::vector<std::string> sentences;
  if (!coverage.untested.empty())
    sentences.push_back("It is not tested under " + Cases(coverage.untested) + ".");
  const std::string every = sentences.empty() ? "every case" : "every other case";
  std::vector<std::string> kept;
  if (!raised.empty()) kept.push_back("raises " + Listed(raised));
  if (!lowered.empty()) kept.push_back("lowers " + Listed(lowered));
  sentences.push_back(kept.empty()
                          ? "No effect is supported with one sign in " + every + "."
                          : absl::StrCat("In ", every, " it ", absl::StrJoin(kept, ", and "), "."));
  sentences.insert(sentences.end(), flips.begin(), flips.end());
  if (!partial.empty()) sentences.push_back("Supported only in some: " + Listed(partial) + ".");
  if (!unsupported.empty()) sentences.push_back("Supported in none: " + Listed(unsupported) + ".");
  const auto [least, most] = std::ranges::minmax(coverage.doses);
  if (most > least + least / 10) {
    sentences.push_back(
        absl::StrCat("It added from ", Grouped(least), " to ", Grouped(most), " links."));
  }
  return absl::StrJoin(sentences, " ");
}

// Gathers effects by arm and case.
class Table {
 public:
  void Add(const std::string& arm, const std::string& in_case, const report::Run& run,
           const report::Comparison::Row& effects) {
    if (!entries_.contains(arm)) arms_.push_back(arm);
    entries_[arm].try_emplace(in_case, Entry{&run, &effects});
    if (!absl::c_linear_search(cases_, in_case)) cases_.push_back(in_case);
  }

  // Leaves out the arms that stand in one case alone, and the cases that only they have.
  void Finish(const std::string& across, const std::string& against, report::Report& report) {
    std::erase_if(arms_, [&](const std::string& arm) { return entries_[arm].size() < 2; });
    report::Robustness table;
    table.set_title(absl::StrCat("Across ", across, ", against ", against));
    table.set_against(WithQuotes(against));
    for (const std::string& name : cases_) {
      if (absl::c_any_of(arms_,
                         [&](const std::string& arm) { return entries_[arm].contains(name); }))
        table.add_condition(name);
    }
    for (const std::string& arm : arms_) {
      AddRows(arm, table);
      const std::string text = FindingFor(table, arm);
      if (text.empty()) continue;
      report::Fact& finding = *table.add_finding();
      finding.set_label(arm);
      finding.set_text(IsOneArm(arm)
                           ? text
                           : "This name stands for different settings in different runs. " + text);
    }
    if (!table.row().empty()) *report.add_robustness() = table;
  }

 private:
  struct Entry {
    const report::Arm& arm() const { return run->arm(static_cast<int>(effects->arm())); }

    const report::Run* run;
    const report::Comparison::Row* effects;
  };

  bool IsOneArm(const std::string& arm) {
    const std::string& family = entries_[arm].begin()->second.arm().family();
    return absl::c_all_of(entries_[arm],
                          [&](const auto& entry) { return entry.second.arm().family() == family; });
  }

  void AddRows(const std::string& arm, report::Robustness& table) {
    std::vector<report::Robustness::Row> rows;
    for (int column = 0; column < table.condition_size(); ++column) {
      const auto found = entries_[arm].find(table.condition(column));
      if (found == entries_[arm].end()) continue;
      const Entry& entry = found->second;
      for (int i = 0; i < entry.run->metric_size(); ++i) {
        const report::Metric& metric = entry.run->metric(i);
        if (!metric.headline() || !entry.effects->effect(i).has_effect()) continue;
        auto row = std::ranges::find(rows, metric.name(),
                                     [](const auto& one) { return one.metric().name(); });
        if (row == rows.end()) row = rows.emplace(row);
        *row->mutable_metric() = metric;
        while (row->effect_size() < table.condition_size()) row->add_effect();
        row->mutable_links_added()->Resize(table.condition_size(), 0);
        *row->mutable_effect(column) = entry.effects->effect(i);
        row->set_links_added(column, entry.arm().links_added());
      }
    }
    for (report::Robustness::Row& row : rows) {
      row.set_arm(arm);
      row.set_verdict(Signs(table, row).Verdict());
      *table.add_row() = row;
    }
  }

  std::vector<std::string> arms_;
  std::vector<std::string> cases_;
  std::map<std::string, std::map<std::string, Entry>> entries_;
};

}  // namespace

void AddRobustness(report::Report& report) {
  std::map<std::string, Table> across_runs;  // By baseline.
  for (const report::Run& run : report.run()) {
    for (const report::Comparison& comparison : run.comparison()) {
      const int baseline = static_cast<int>(comparison.baseline());
      Table& table = across_runs[baseline == 0 ? "the control" : Mention(run.arm(baseline).name())];
      for (const auto& row : comparison.row())
        table.Add(run.arm(static_cast<int>(row.arm())).name(), run.name(), run, row);
    }
  }
  for (auto& [baseline, table] : across_runs) table.Finish("the studies", baseline, report);

  for (const report::Run& run : report.run()) {
    Table table;
    for (const auto& row : run.comparison().rbegin()->row()) {
      const report::Arm& arm = run.arm(static_cast<int>(row.arm()));
      table.Add(arm.family(), arm.model().empty() ? "the scenario's model" : arm.model(), run, row);
    }
    table.Finish(absl::StrCat("models of acceptance",
                              report.run_size() > 1 ? " in " + Mention(run.name()) : ""),
                 "the control", report);
  }
}

}  // namespace linkloop
