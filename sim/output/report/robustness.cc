#include "sim/output/report/robustness.h"

#include <algorithm>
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
  Signs(const report::Robustness& table, const report::Robustness::Row& row) {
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
                        count == tested ? "all " : absl::StrCat(count, " of "), tested);
  }

  std::vector<std::string> higher;
  std::vector<std::string> lower;
  std::vector<double> sizes;
  size_t tested = 0;
};

std::string FindingFor(const report::Robustness& table, const std::string& arm) {
  std::vector<std::string> raised;
  std::vector<std::string> lowered;
  std::vector<std::string> partial;
  std::vector<std::string> unsupported;
  std::vector<std::string> sentences = {""};
  const auto cases = [](const std::vector<std::string>& names) {
    return names.size() > 3 ? absl::StrCat(names.size(), " of them") : Listed(names);
  };
  for (const report::Robustness::Row& row : table.row()) {
    const Signs signs(table, row);
    if (row.arm() != arm || signs.tested == 0) continue;
    std::string title = row.metric().title();
    title.front() = absl::ascii_tolower(title.front());
    if (signs.higher.size() == signs.tested || signs.lower.size() == signs.tested) {
      (signs.lower.empty() ? raised : lowered)
          .push_back(absl::StrCat(title, " (", signs.Range(), ")"));
    } else if (signs.higher.empty() && signs.lower.empty()) {
      unsupported.push_back(title);
    } else if (signs.higher.empty() || signs.lower.empty()) {
      partial.push_back(absl::StrCat(title, " (", signs.Verdict(), ", ", signs.Range(), ")"));
    } else {
      sentences.push_back(absl::StrCat("The effect on ", title, " changes sign (", signs.Range(),
                                       "): higher under ", cases(signs.higher), "; lower under ",
                                       cases(signs.lower), "."));
    }
  }
  std::vector<std::string> kept;
  if (!raised.empty()) kept.push_back("raises " + Listed(raised));
  if (!lowered.empty()) kept.push_back("lowers " + Listed(lowered));
  sentences.front() = kept.empty() ? "No effect is supported with one sign in every case."
                                   : "In every case it " + absl::StrJoin(kept, ", and ") + ".";
  if (!partial.empty()) sentences.push_back("Supported only in some: " + Listed(partial) + ".");
  if (!unsupported.empty()) sentences.push_back("Supported in none: " + Listed(unsupported) + ".");
  return absl::StrJoin(sentences, " ");
}

// Gathers effects by arm, metric and case.
class Table {
 public:
  void Add(const std::string& arm, const std::string& in_case, const report::Run& run,
           const report::Comparison::Row& effects) {
    const int column =
        static_cast<int>(absl::c_find(table_.condition(), in_case) - table_.condition().begin());
    if (column == table_.condition_size()) table_.add_condition(in_case);
    if (!absl::c_linear_search(arms_, arm)) arms_.push_back(arm);
    for (int i = 0; i < run.metric_size(); ++i) {
      if (!run.metric(i).headline() || !effects.effect(i).has_effect()) continue;
      std::vector<report::Robustness::Row>& rows = rows_[arm];
      auto row = std::ranges::find(rows, run.metric(i).name(),
                                   [](const auto& one) { return one.metric().name(); });
      if (row == rows.end()) row = rows.emplace(row);
      row->set_arm(arm);
      *row->mutable_metric() = run.metric(i);
      while (row->effect_size() <= column) row->add_effect();
      *row->mutable_effect(column) = effects.effect(i);
      row->mutable_links_added()->Resize(row->effect_size(), 0);
      row->set_links_added(column, run.arm(static_cast<int>(effects.arm())).links_added());
    }
  }

  // Leaves out what stands in one case alone.
  void Finish(const std::string& title, report::Report& report) {
    table_.set_title(title);
    for (const std::string& arm : arms_) {
      bool any_tested = false;
      for (report::Robustness::Row& row : rows_[arm]) {
        if (absl::c_count_if(row.effect(), std::mem_fn(&report::Effect::has_effect)) < 2) continue;
        while (row.effect_size() < table_.condition_size()) row.add_effect();
        const Signs signs(table_, row);
        any_tested = any_tested || signs.tested > 0;
        row.set_verdict(signs.Verdict());
        *table_.add_row() = row;
      }
      if (!any_tested) continue;
      report::Fact& finding = *table_.add_finding();
      finding.set_label(arm);
      finding.set_text(FindingFor(table_, arm));
    }
    if (!table_.row().empty()) *report.add_robustness() = table_;
  }

 private:
  report::Robustness table_;
  std::vector<std::string> arms_;
  std::map<std::string, std::vector<report::Robustness::Row>> rows_;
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
  for (auto& [baseline, table] : across_runs)
    table.Finish("Across the studies, against " + baseline, report);

  for (const report::Run& run : report.run()) {
    Table table;
    for (const auto& row : run.comparison().rbegin()->row()) {
      const report::Arm& arm = run.arm(static_cast<int>(row.arm()));
      table.Add(arm.family(), arm.model().empty() ? "the scenario's model" : arm.model(), run, row);
    }
    table.Finish(absl::StrCat("Across models of acceptance",
                              report.run_size() > 1 ? " in " + Mention(run.name()) : "",
                              ", against the control"),
                 report);
  }
}

}  // namespace linkloop
