#include "sim/output/report/findings.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "sim/output/figures.h"
#include "sim/output/statistics.h"

namespace linkloop {
namespace {

namespace report = proto::report;
using Row = report::Comparison::Row;
using Rows = std::vector<const Row*>;

constexpr double kLevel = 0.05;
constexpr int kMostNamed = 4;  // Arms in one clause.

void Judge(report::Report& report) {
  std::vector<std::pair<report::Effect*, double>> tests;  // With the metric's resolution.
  std::vector<double> p_values;
  const auto collect = [&](const report::Run& run, auto& effects) {
    for (int i = 0; i < effects.size(); ++i) {
      if (!effects[i].has_p()) continue;
      tests.emplace_back(&effects[i], run.metric(i).resolution());
      p_values.push_back(effects[i].p());
    }
  };
  for (report::Run& run : *report.mutable_run()) {
    for (report::Comparison& comparison : *run.mutable_comparison()) {
      for (Row& row : *comparison.mutable_row()) {
        collect(run, *row.mutable_effect());
        collect(run, *row.mutable_at_stop());
      }
    }
  }
  report.set_tests(tests.size());
  const std::vector<double> adjusted = AdjustByHolm(p_values);
  for (size_t i = 0; i < tests.size(); ++i) {
    const auto [effect, resolution] = tests[i];
    effect->set_p(adjusted[i]);
    effect->set_verdict(adjusted[i] >= kLevel                     ? report::Effect::unsupported
                        : std::abs(effect->effect()) < resolution ? report::Effect::unresolved
                                                                  : report::Effect::supported);
  }
}

std::string Percent(double share) { return Figure(100 * share, 2, /*with_sign=*/false) + "%"; }

// An effect against the control, as a share of a supported one.
std::string AsShare(const report::Effect& part, const report::Effect& whole) {
  const double share = part.effect() / whole.effect();
  if (!IsSupported(part)) return "an effect that cannot be told from none";
  if (share < 0) return "an effect of the other sign";
  return (share < 1.5 ? Grouped(std::llround(100 * share)) + "% of" : Size(share, 2) + " times") +
         " that effect";
}

// The sentences about one metric in one comparison.
class Finding {
 public:
  Finding(const report::Run& run, const report::Comparison& comparison, int metric)
      : run_(run), comparison_(comparison), metric_(metric) {
    for (const Row& row : comparison.row()) {
      if (Of(row).has_p()) tested_.push_back(&row);
    }
    std::ranges::stable_sort(tested_, std::greater(),
                             [&](const Row* row) { return std::abs(Of(*row).effect()); });
  }

  std::string Text() const {
    if (tested_.empty()) return "";
    std::vector<std::string> sentences = {Start(), Changes(), Unclaimed()};
    const auto& rows = run_.comparison().rbegin()->row();
    if (absl::c_count_if(rows, std::mem_fn(&Row::has_stop)) <= kMostNamed) {
      for (const Row& row : rows) sentences.push_back(Lasting(row));
    }
    std::erase(sentences, "");
    return absl::StrJoin(sentences, " ");
  }

 private:
  const report::Effect& Of(const Row& row) const { return row.effect(metric_); }
  double level() const { return Of(*tested_.front()).baseline(); }
  std::string Name(uint32_t arm) const { return Mention(run_.arm(static_cast<int>(arm)).name()); }

  const report::Effect& AgainstControl(uint32_t arm) const {
    return Of(run_.comparison().rbegin()->row(static_cast<int>(arm) - 1));
  }

  // The baseline's own effect, if it is not the control and that effect is supported.
  const report::Effect* Whole() const {
    const uint32_t baseline = comparison_.baseline();
    return baseline != 0 && IsSupported(AgainstControl(baseline)) ? &AgainstControl(baseline)
                                                                  : nullptr;
  }

  template <typename Holds>
  Rows Where(Holds holds) const {
    Rows rows;
    std::ranges::copy_if(tested_, std::back_inserter(rows),
                         [&](const Row* row) { return holds(Of(*row)); });
    return rows;
  }

  std::string Start() const {
    const std::string end = Size(level(), 3);
    if (comparison_.baseline() == 0) return absl::StrCat("The control ends at ", end, ".");
    const std::string name = Name(comparison_.baseline());
    if (const report::Effect* whole = Whole()) {
      return absl::StrCat(name, whole->effect() > 0 ? " raises" : " lowers", " it by ",
                          Size(std::abs(whole->effect()), 2), " against the control, to ", end,
                          ".");
    }
    const bool tested = AgainstControl(comparison_.baseline()).has_p();
    return absl::StrCat(name, " ends at ", end,
                        tested ? ", with no claim that this differs from the control." : ".");
  }

  // "by 0.012 (3.1%)"
  std::string By(const Row& row) const {
    const double size = std::abs(Of(row).effect());
    const std::string by = "by " + Size(size, 2);
    if (Whole() != nullptr)
      return absl::StrCat(by, " (to ", AsShare(AgainstControl(row.arm()), *Whole()), ")");
    return level() > 0 ? absl::StrCat(by, " (", Percent(size / level()), ")") : by;
  }

  std::string Changes() const {
    std::vector<std::string> clauses = {Clause(1), Clause(-1)};
    std::erase(clauses, "");
    if (clauses.empty()) return "";
    return absl::StrCat(comparison_.baseline() == 0 ? "" : "From there, ",
                        absl::StrJoin(clauses, "; "), ".");
  }

  std::string Clause(int sign) const {
    const Rows rows = Where(
        [&](const report::Effect& one) { return IsSupported(one) && sign * one.effect() > 0; });
    if (rows.empty()) return "";
    const std::string verb = sign > 0 ? " raise" : " lower";
    const Row& most = *rows.front();
    if (std::ssize(rows) > kMostNamed) {
      return absl::StrCat(rows.size(), " arms", verb, " it, ranging from ",
                          Name(rows.back()->arm()), " ", By(*rows.back()), " to ", Name(most.arm()),
                          " ", By(most));
    }
    std::vector<std::string> items;
    for (const Row* row : rows) {
      items.push_back(
          absl::StrCat(Name(row->arm()), row == &most ? verb + "s it " : " ", By(*row)));
    }
    return Listed(items);
  }

  std::string Unclaimed() const {
    const auto with_verdict = [&](report::Effect::Verdict verdict) {
      std::vector<std::string> names;
      for (const Row* row :
           Where([&](const report::Effect& one) { return one.verdict() == verdict; })) {
        names.push_back(Name(row->arm()));
      }
      return std::ssize(names) > kMostNamed ? absl::StrCat(names.size(), " arms") : Listed(names);
    };
    std::vector<std::string> sentences;
    if (const std::string arms = with_verdict(report::Effect::unsupported); !arms.empty()) {
      sentences.push_back("No difference is supported for " + arms + ".");
    }
    if (const std::string arms = with_verdict(report::Effect::unresolved); !arms.empty()) {
      sentences.push_back(absl::StrCat("For ", arms, " the difference is under ",
                                       run_.metric(metric_).resolution(),
                                       ", which could be the tracker's error."));
    }
    return absl::StrJoin(sentences, " ");
  }

  std::string Lasting(const Row& row) const {
    if (!row.has_stop() || !IsSupported(row.at_stop(metric_))) return "";
    const report::Effect& then = row.at_stop(metric_);
    return absl::StrCat("When ", Name(row.arm()), " stopped, after step ", row.stop(), ", it had ",
                        then.effect() > 0 ? "raised" : "lowered", " it by ",
                        Size(std::abs(then.effect()), 2), "; it ends with ", AsShare(Of(row), then),
                        ".");
  }

  const report::Run& run_;
  const report::Comparison& comparison_;
  int metric_;
  Rows tested_;  // The greatest effects first.
};

std::string Doses(const report::Run& run) {
  if (run.arm_size() < 2) return "";
  const auto links = [](const report::Arm& arm) {
    return Grouped(std::llround(arm.links_added()));
  };
  const auto [least, most] = std::minmax_element(
      run.arm().begin() + 1, run.arm().end(),
      [](const report::Arm& a, const report::Arm& b) { return a.links_added() < b.links_added(); });
  if (most->links_added() <= 1.01 * least->links_added()) {
    return absl::StrCat(run.arm_size() > 2 ? "Each arm added " : "The arm added ", links(*least),
                        links(*least) == links(*most) ? "" : " to " + links(*most), " links.");
  }
  return absl::StrCat("The arms added from ", links(*least), " links, with ",
                      Mention(least->name()), ", to ", links(*most), ", with ",
                      Mention(most->name()), ".");
}

}  // namespace

std::string Size(double value, int digits, bool with_sign) {
  return absl::StrReplaceAll(Figure(value, digits, with_sign), {{"-", "−"}});
}

std::string Mention(const std::string& name) { return "\x02" + name + "\x03"; }

std::string WithQuotes(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\x02", "\""}, {"\x03", "\""}});
}

void AddFindings(report::Report& report) {
  Judge(report);
  for (report::Run& run : *report.mutable_run()) {
    run.set_doses(Doses(run));
    for (report::Comparison& comparison : *run.mutable_comparison()) {
      for (int metric = 0; metric < run.metric_size(); ++metric) {
        const std::string text = Finding(run, comparison, metric).Text();
        if (text.empty()) continue;
        report::Fact& finding = *comparison.add_finding();
        finding.set_label(run.metric(metric).title());
        finding.set_text(text);
      }
    }
  }
}

}  // namespace linkloop
