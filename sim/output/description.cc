#include "sim/output/description.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/predict/catalogue.h"
#include "sim/input/read_log.h"
#include "sim/output/figures.h"
#include "sim/output/trace_reader.h"
#include "sim/scenario/options.h"
#include "sim/scenario/sweep.h"

namespace linkloop {
namespace {

std::string DescribeGroups(const proto::InputSummary& input) {
  constexpr size_t kNamed = 4;
  std::vector<proto::InputSummary::Group> groups(input.group().begin(), input.group().end());
  std::erase_if(groups, [](const auto& group) { return group.users() == 0; });
  std::ranges::stable_sort(groups, std::greater(), &proto::InputSummary::Group::users);
  const auto describe = [](const proto::InputSummary::Group& group) {
    return absl::StrCat(Printable(group.name()), " (", Counted(group.users(), "user"), ")");
  };
  std::vector<std::string> parts;
  uint64_t without = input.users();
  for (const proto::InputSummary::Group& group : groups) {
    without -= group.users();
    if (parts.size() < kNamed) parts.push_back(describe(group));
  }
  // A stray spelling makes a tiny group, so the smallest is named too.
  if (groups.size() > kNamed + 1)
    parts.push_back(absl::StrCat(groups.size() - kNamed - 1, " more"));
  if (groups.size() > kNamed) parts.push_back(describe(groups.back()));
  return absl::StrCat(Listed(parts), "; ", Counted(without, "user"), " without a group");
}

std::string Names(const google::protobuf::RepeatedPtrField<std::string>& columns) {
  constexpr int kNamed = 6;
  std::vector<std::string> names;
  for (int i = 0; i < std::min(columns.size(), kNamed); ++i) names.push_back(Printable(columns[i]));
  if (columns.size() > kNamed) names.push_back(absl::StrCat(columns.size() - kNamed, " more"));
  return Listed(names);
}

void AddFeatures(const proto::InputSummary::Features& features, std::vector<Fact>& facts) {
  facts.push_back(
      {"features", absl::StrCat(Counted(features.numeric(), "column"), " of numbers and ",
                                features.categorical(), " of categories; ",
                                Counted(features.without_row(), "user"), " without a row, ",
                                Counted(features.empty_cells(), "empty cell"))});
  if (features.added_users() > 0)
    facts.push_back({"added", absl::StrCat(Counted(features.added_users(), "user"),
                                           " with features but no link")});
  if (!features.ranked().empty()) {
    facts.push_back(
        {"as ranks",
         absl::StrCat(Names(features.ranked()),
                      ", which go beyond -1 to 1; name any that hold codes in --categorical")});
  }
  if (!features.cut().empty())
    facts.push_back({"rare categories", "left out of " + Names(features.cut())});
}

std::string DescribeRounds(const proto::Scenario& scenario) {
  proto::Arm options;
  CopyArmOptions(scenario, options);
  std::string acceptance = absl::StrCat("accept ", options.accept());
  if (options.has_budget()) acceptance = Counted(options.budget(), "link") + " accepted a round";
  if (options.has_dose()) acceptance = absl::StrCat("dose ", options.dose());
  const std::string text =
      absl::StrCat("every ", scenario.every(), ", top ", options.top_k(), " for ",
                   proto::Arm::Audience_Name(options.audience()), " users",
                   options.acceptance() == proto::Arm::outright ? "" : ", " + acceptance);
  options.clear_top_k();
  options.clear_audience();
  options.clear_accept();
  options.clear_budget();
  options.clear_dose();
  for (const Option* option : OptionsOf(*proto::Arm::descriptor())) {
    if (TextOf(options, *option) == DefaultOf(*option)) ClearOption(*option, options);
  }
  const std::string others = DescribeOptions(options);
  return others.empty() ? text : absl::StrCat(text, "; ", others);
}

// Whether any option or window of the arm or scenario satisfies `holds`.
template <typename Owner, typename Holds>
bool Anywhere(const Owner& owner, Holds holds) {
  return holds(owner) || absl::c_any_of(owner.window(), [&](const proto::Window& window) {
           return holds(window.change());
         });
}

// The rates of onward linking that an arm has, outside its windows and within each.
std::string OnwardOf(const proto::Scenario& scenario, const proto::Arm& arm) {
  const double usual = arm.has_onward() ? arm.onward() : scenario.onward();
  std::string rates = absl::StrCat(usual);
  for (const proto::Window& window : WindowsOf(scenario, arm)) {
    if (!window.change().has_onward() || window.change().onward() == usual) continue;
    absl::StrAppend(&rates, " ", window.change().onward(), " ", window.from(), " ", window.until());
  }
  return rates;
}

// Two arms that differ only in name, if there are any.
std::string FindTwins(const proto::Scenario& scenario) {
  std::map<std::string, std::string> names;  // By settings.
  for (proto::Arm arm : scenario.arm()) {
    const std::string name = Printable(arm.name());
    arm.clear_name();
    const auto [first, is_new] = names.try_emplace(arm.SerializeAsString(), name);
    if (!is_new) return absl::StrCat("The arms \"", first->second, "\" and \"", name, "\"");
  }
  return "";
}

bool EndsOff(const Summary& summary, uint32_t arm) {
  return absl::c_any_of(summary.header.period(), [&](const proto::Header::Period& period) {
    return period.arm() == arm && period.off() && period.last_step() >= summary.step;
  });
}

// What keeps the numbers from being those of one whole run on the whole log.
void AddGaps(const Summary& summary, std::vector<std::string>& caveats) {
  const proto::Header& header = summary.header;
  if (header.has_unfinished())
    caveats.push_back(absl::StrCat("The run is unfinished. This shows ", header.unfinished(), "."));
  if (summary.unbegun_studies > 0)
    caveats.push_back(absl::StrCat("The sweep is unfinished. It has yet to begin ",
                                   summary.unbegun_studies, " of its studies."));
  if (const uint64_t lost = header.input().late() + header.input().bad_rows(); lost > 0) {
    caveats.push_back(
        absl::StrCat("Left out as late or unreadable: ", Counted(lost, "row"), " of the log."));
  }
  if (header.processor_size() > 1) {
    caveats.push_back(absl::StrCat(
        "Parts ran on different kinds of processor (", absl::StrJoin(header.processor(), ", "),
        "), so the arms that fit factors may differ from a run on one kind."));
  }
}

void AddLacks(const Summary& summary, std::vector<std::string>& caveats) {
  const proto::Scenario& scenario = summary.header.scenario();
  for (const proto::Arm& arm : scenario.arm()) {
    const absl::StatusOr<PredictorSpec> spec = PredictorSpec::Parse(arm.predictor());
    if (!spec.ok() || !spec->kind->needs_features || summary.header.input().has_features())
      continue;
    caveats.push_back(WithoutFeatures(spec->kind->name));
    break;
  }
  const size_t ild =
      std::ranges::find(summary.columns, "ild", &Column::name) - summary.columns.begin();
  const auto has_ild = [&](const ArmSummary& arm) { return arm.effects[ild].value.has_value(); };
  const bool asked = absl::StrContains(scenario.metrics(), "ild") ||
                     absl::StrContains(scenario.metrics(), "unexp");
  if (asked && std::ranges::none_of(summary.arms, has_ild)) {
    caveats.emplace_back(
        "unexp and ild need the text of the accounts shown; name its column in --columns.");
  }
}

}  // namespace

std::string DescribeSource(const proto::Input& input, const proto::InputSummary& summary) {
  return absl::StrCat(summary.has_tweets() ? Counted(summary.tweets().distinct(), "tweet")
                                           : Counted(summary.rows(), "row"),
                      " from ", Printable(NameOfLog(input)),
                      std::cmp_greater(summary.files(), std::max(input.events_size(), 1))
                          ? absl::StrCat(" (", Counted(summary.files(), "file"), ")")
                          : "");
}

std::vector<Fact> InputFacts(const proto::InputSummary& input) {
  std::vector<std::string> dropped;
  const auto note = [&](uint64_t count, absl::string_view noun, absl::string_view reason) {
    if (count > 0) dropped.push_back(absl::StrCat(Counted(count, noun), reason));
  };
  note(input.self_interactions(), "self-interaction", "");
  const absl::string_view row = input.has_tweets() ? "event" : "row";
  note(input.without_user(), row, " without a source or target");
  note(input.out_of_range(), row, " outside --from and --until");
  note(input.other_types(), row, " not of --types");
  note(input.late(), "event", " that came after their step was closed");
  note(input.tweets().repeated(), "repeated tweet", "");
  note(input.tweets().other_records(), "record", " other than tweets");
  note(input.tweets().unknown_authors(), "reference", " to a tweet whose author is not given");
  note(input.tweets().unknown_handles(), "mention", " of a handle whose id is not given");
  note(input.bad_rows(), "bad row", "");
  note(input.cut_lines(), "last line", " cut short");
  std::vector<Fact> facts = {
      {"layout", Printable(input.layout())},
      {"kept",
       absl::StrCat(Counted(input.events(), "event"), " among ", Counted(input.users(), "user"))},
      {"dropped", dropped.empty() ? "nothing" : absl::StrJoin(dropped, ", ")},
      {"time", absl::StrCat(FormatTime(input.first_time()), " to ", FormatTime(input.last_time()),
                            " (", DescribeDuration(input.last_time() - input.first_time()), ")")}};
  if (input.bad_rows() > 0) facts.push_back({"first bad row", Printable(input.first_bad_row())});
  if (input.cut_lines() > 0) facts.push_back({"cut short", Printable(input.first_cut_line())});
  if (input.has_tolerance())
    facts.push_back({"late events", absl::StrCat("a step waits ", FormatDuration(input.tolerance()),
                                                 " for them (--late)")});
  if (!input.group().empty()) facts.push_back({"groups", DescribeGroups(input)});
  if (input.has_features()) AddFeatures(input.features(), facts);
  for (const proto::InputSummary::Barred& list : input.barred()) {
    facts.push_back(
        {"barred", absl::StrCat(Grouped(list.in_log()), " of the ", Counted(list.listed(), "row"),
                                " in ", Printable(list.file()), " name a user of the log")});
  }
  return facts;
}

std::vector<Fact> RunFacts(const proto::Header& header) {
  const proto::Scenario& scenario = header.scenario();
  const uint32_t beyond = header.steps_beyond_log();
  std::vector<Fact> facts = {
      {"clock",
       absl::StrCat("warm-up ", scenario.warmup(), ", then ",
                    header.following() ? "steps" : Counted(header.steps() - 1, "step"), " of ",
                    scenario.step(),
                    beyond > 0 ? absl::StrCat(" (", Grouped(beyond), " beyond the log)") : "",
                    "; links last ", scenario.link_lifetime())},
      {"rounds", Printable(DescribeRounds(scenario))}};
  if (header.has_shard()) {
    facts.push_back(
        {"shard", absl::StrCat(header.shard().index(), "/", header.shard().count(), ", which has ",
                               UnitsOf(header).size(), " of the ",
                               scenario.arm_size() * scenario.replicates(), " arms x replicates")});
  }
  for (const proto::Window& window : scenario.window()) {
    facts.push_back({"window", Printable(DescribeWindow(window))});
  }
  const auto group_biased = [](const auto& options) { return options.group_bias() > 0; };
  bool any_group_bias = Anywhere(scenario, group_biased);
  for (proto::Arm arm : scenario.arm()) {
    any_group_bias = any_group_bias || Anywhere(arm, group_biased);
    arm.clear_predictor();
    const std::string own = DescribeArm(arm);
    if (!absl::StrContains(arm.name(), own))
      facts.push_back({"arm", Printable(absl::StrCat(arm.name(), ": ", own))});
  }
  if (any_group_bias && header.input().group().empty()) {
    facts.push_back({"groups", "none were given, so group_bias goes by the tracked communities"});
  }
  return facts;
}

std::string WithoutFeatures(const std::string& predictor) {
  return absl::StrCat(predictor,
                      " has only features from the graph, with which its extra term does harm. "
                      "Give --features, or use cbcf.");
}

std::vector<std::string> Caveats(const Summary& summary) {
  const proto::Scenario& scenario = summary.header.scenario();
  std::vector<std::string> caveats;
  AddGaps(summary, caveats);
  if (summary.arms.size() == 1) return caveats;
  caveats.emplace_back(
      scenario.replicates() > 1
          ? "Intervals are simulation noise, given this log and this model of acceptance."
          : "One replicate gives no interval; use --replicates 5 or more.");
  bool lapsed = false;
  std::set<double> doses;
  std::set<std::string> onward_rates;
  for (int index = 0; index < scenario.arm_size(); ++index) {
    const ArmSummary& arm = summary.arms[index];
    lapsed = lapsed || (arm.links_added > 0 && arm.links_present == 0 && !EndsOff(summary, index));
    if (index > 0 && (arm.links_added > 0 || scenario.arm(index).predictor() != "none"))
      doses.insert(arm.links_added);
    onward_rates.insert(OnwardOf(scenario, scenario.arm(index)));
  }
  if (lapsed && scenario.link_lifetime() != "forever") {
    caveats.emplace_back(
        "An arm's links lapsed before this step. See mean_effect in summary.csv, and keep "
        "--step and --every within --link-lifetime.");
  }
  AddLacks(summary, caveats);
  const bool unequal = !doses.empty() && *doses.rbegin() > 1.1 * *doses.begin();
  if (unequal) {
    caveats.push_back(
        absl::StrCat("The arms added unequal numbers of links. To compare like with like, ",
                     scenario.has_budget() ? "lower --budget."
                     : scenario.has_dose() ? "lower --dose."
                                           : "set --dose or --budget."));
  }
  if (unequal && summary.baseline != 0) {
    caveats.emplace_back(
        "A greater dose lowers the hit rate by itself, since accepted candidates are not shown "
        "again.");
  }
  if (summary.baseline != 0) {
    caveats.emplace_back(
        "Between two arms, the figure per 1,000 links is the difference of their own effects per "
        "1,000 links, each against the control.");
  }
  if (const uint32_t beyond = summary.header.steps_beyond_log(); beyond > 0) {
    caveats.push_back(absl::StrCat("The last ",
                                   beyond == 1 ? "step is" : Counted(beyond, "step") + " are",
                                   " beyond the log, where only modelled behaviour goes on."));
  }
  if (const std::string twins = FindTwins(scenario); !twins.empty())
    caveats.push_back(twins + " have the same settings.");
  if (onward_rates.size() > 1) {
    caveats.emplace_back(
        "The arms differ in onward linking, which goes on without recommendations too, "
        "so their effects include it.");
  }
  return caveats;
}

}  // namespace linkloop
