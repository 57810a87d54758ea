#include "sim/output/flaws.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/notes.pb.h"
#include "sim/input/outliers.h"
#include "sim/output/figures.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

// In less time than this, users have had no chance to come back and see another list.
constexpr Duration kShortestLog = kHour;
constexpr uint64_t kFewestEvents = 200;
constexpr double kMostLateShare = 0.05;

// Rounds in which users accept most entries count as a flaw once they give an arm this many links,
// and this share of all that it accepts. A round with a single short list does not.
constexpr double kFewestForcedLinks = 10;
constexpr double kLeastForcedShare = 0.005;

// Such as `"a" and "b"`, or `7 arms`.
std::string NamesOfArms(const proto::Scenario& scenario, const std::vector<bool>& chosen) {
  std::vector<std::string> names;
  for (int arm = 0; arm < scenario.arm_size(); ++arm) {
    if (chosen[arm]) names.push_back(absl::StrCat("\"", Printable(scenario.arm(arm).name()), "\""));
  }
  return names.size() > 4 ? Counted(names.size(), "arm") : Listed(names);
}

bool HasBudgetAnywhere(const proto::Scenario& scenario, const proto::Arm& arm) {
  return HasBudget(scenario) || HasBudget(arm) ||
         std::ranges::any_of(WindowsOf(scenario, arm), [](const proto::Window& window) {
           return HasBudget(window.change());
         });
}

// One arm's rounds in which over half of the offers were accepted. An offer is an entry, or a whole
// list if users take at most one entry.
struct ForcedRounds {
  ForcedRounds(const Trace& trace, uint32_t arm, uint32_t last, bool one_a_list) {
    const size_t accepted_column = trace.ColumnOf("accepted");
    const size_t shown_column = trace.ColumnOf(one_a_list ? "served" : "shown");
    for (uint32_t replicate = 0; replicate < trace.replicates(); ++replicate) {
      for (uint32_t step = 1; step <= last; ++step) {
        const double accepted = trace.at(arm, replicate, step, accepted_column);
        const double shown = trace.at(arm, replicate, step, shown_column);
        all_links += accepted;
        if (2 * accepted <= shown) continue;
        links += accepted;
        const double excess = 2 * accepted - shown;
        if (excess <= worst_excess) continue;
        worst_excess = excess;
        worst = absl::StrCat(Grouped(static_cast<uint64_t>(accepted)), " of ",
                             Grouped(static_cast<uint64_t>(shown)), " at step ", step);
      }
    }
  }

  double links = 0;  // Over all replicates.
  double all_links = 0;
  double worst_excess = 0;  // Of the accepted entries over the declined ones.
  std::string worst;
};

}  // namespace

Flaws::Flaws(const Trace& trace, uint32_t last) : forced_(trace.arms()), idle_(trace.arms()) {
  if (trace.arms() == 1) return;
  const proto::InputSummary& input = trace.header().input();
  CheckLog(input);
  CheckOutliers(input);
  if (trace.at(0, 0, last, trace.ColumnOf("links")) == 0) {
    RuleOutAll("All the control's links have lapsed by the last step",
               "Lengthen --link-lifetime, or end the log earlier with --until.");
  }
  CheckBudgets(trace, last);
  CheckIdleArms(trace, last);
}

bool Flaws::AllowClaim(uint32_t arm, uint32_t baseline, const Column& column) const {
  // The lists of an arm that adds nothing can still be judged.
  const bool of_lists = column.field->options().GetExtension(proto::needs_same_steps);
  return !all_ruled_out_ && !forced_[arm] && !forced_[baseline] && (of_lists || !idle_[arm]);
}

void Flaws::RuleOutAll(const std::string& fault, absl::string_view remedy) {
  all_ruled_out_ = true;
  sentences_.push_back(absl::StrCat(fault, ", so no finding is claimed. ", remedy));
}

void Flaws::CheckLog(const proto::InputSummary& input) {
  const Duration span = input.last_time() - input.first_time();
  const Duration silence = input.longest_silence().until() - input.longest_silence().from();
  if (span - silence < kShortestLog) {
    RuleOutAll(absl::StrCat("The log spans only ",
                            span < kShortestLog
                                ? DescribeDuration(span)
                                : DescribeDuration(span - silence) + " besides one silence",
                            ", which cannot show what a recommender does over time"),
               "Use a log of at least an hour, and better of days; or check --time-unit.");
  } else if (input.events() < kFewestEvents) {
    RuleOutAll(absl::StrCat("The log has only ", Counted(input.events(), "event")),
               absl::StrCat("Use one with at least ", kFewestEvents, ", and better thousands."));
  }
  const auto all = static_cast<double>(input.events() + input.late());
  if (static_cast<double>(input.late()) > kMostLateShare * all) {
    RuleOutAll(absl::StrCat("The stream lost ", Counted(input.late(), "event"),
                            " that came too late for their step"),
               "Raise --late, or give the log as a file.");
  }
}

void Flaws::CheckOutliers(const proto::InputSummary& input) {
  if (!HasOutlyingSilence(input)) return;
  const proto::InputSummary::Silence& silence = input.longest_silence();
  const bool early = 2 * silence.events_before() < input.events();
  const uint64_t outliers =
      early ? silence.events_before() : input.events() - silence.events_before();
  RuleOutAll(
      absl::StrCat("A silence of ", DescribeDuration(silence.until() - silence.from()), " parts ",
                   Counted(outliers, "event"), early ? " at the start" : " at the end",
                   " from the rest of the log"),
      absl::StrCat("Give ", FlagToStopAt(early ? silence.until() : silence.from(), early), "."));
}

void Flaws::CheckBudgets(const Trace& trace, uint32_t last) {
  const proto::Scenario& scenario = trace.header().scenario();
  std::string example;
  for (uint32_t arm = 1; arm < trace.arms(); ++arm) {
    const proto::Arm& own = scenario.arm(static_cast<int>(arm));
    if (!HasBudgetAnywhere(scenario, own)) continue;
    const auto model = own.has_acceptance() ? own.acceptance() : scenario.acceptance();
    const ForcedRounds rounds(trace, arm, last, model == proto::Arm::choice);
    forced_[arm] = rounds.links >= std::max(kFewestForcedLinks * trace.replicates(),
                                            kLeastForcedShare * rounds.all_links);
    if (forced_[arm] && example.empty()) example = rounds.worst;
  }
  if (example.empty()) return;
  sentences_.push_back(absl::StrCat(
      "The budget made users accept most of what they saw in some rounds (", example,
      "), so no finding is claimed for ", NamesOfArms(scenario, forced_), ". ",
      scenario.has_dose() ? "Lower --dose."
                          : "Lower --budget, or give --dose, which follows the audience's size."));
}

void Flaws::CheckIdleArms(const Trace& trace, uint32_t last) {
  const size_t accepted = trace.ColumnOf("accepted");
  const size_t links = trace.ColumnOf("links");
  for (uint32_t arm = 1; arm < trace.arms(); ++arm) {
    bool acts = false;
    for (uint32_t replicate = 0; replicate < trace.replicates(); ++replicate) {
      for (uint32_t step = 1; step <= last && !acts; ++step) {
        // An arm with onward linking of its own acts without accepting anything.
        acts = trace.at(arm, replicate, step, accepted) > 0 ||
               trace.at(arm, replicate, step, links) != trace.at(0, replicate, step, links);
      }
    }
    idle_[arm] = !acts;
  }
  const std::string names = NamesOfArms(trace.header().scenario(), idle_);
  if (names.empty()) return;
  sentences_.push_back(absl::StrCat(
      "No link was added by ", names,
      ", so nothing is claimed about the effect on the network. The columns shown and accepted in "
      "trace.csv tell whether lists were empty or were declined."));
}

}  // namespace linkloop
