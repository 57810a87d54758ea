#include "sim/scenario/plan.h"

#include "core/status.h"
#include "gmock/gmock.h"
#include "sim/scenario/options.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

absl::StatusOr<Plan> PlanFor(const std::string& text, Duration span = kWeek) {
  const Scratch scratch;
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ReadScenario(scratch.Write("s.txtpb", text)));
  LINKLOOP_ASSIGN(const std::vector<Study> studies, ExpandStudies(scenario));
  LINKLOOP_ASSIGN(Plan plan, Plan::For(studies.back().scenario));
  proto::InputSummary log;
  log.set_last_time(span);
  LINKLOOP_TRY(plan.Fit(log));
  return plan;
}

TEST(Plan, ChoosesAboutAHundredRoundStepsForAnyLog) {
  for (Duration span = 5 * kMinute; span < 80 * kYear; span += span / 3) {
    const Clock clock = PlanFor("", span)->clock;
    EXPECT_THAT(clock.steps, testing::AllOf(testing::Ge(60), testing::Le(160))) << span;
    EXPECT_THAT(span / clock.warmup, testing::AllOf(testing::Ge(6), testing::Le(16))) << span;
    EXPECT_LE(clock.start(clock.steps - 1), span);
    EXPECT_GT(clock.end(clock.steps - 1), span);
  }
  EXPECT_EQ(PlanFor("every: '5h'")->scenario.step(), "1h");
  EXPECT_EQ(PlanFor("link_lifetime: '1h'")->scenario.step(), "30m");
}

TEST(Plan, WritesOutEveryDefaultAndReadsBackTheSame) {
  const std::string text = FormatScenario(PlanFor("arm { predictor: 'jaccard' }")->scenario);
  for (const char* line :
       {"warmup: \"12h\"", "step: \"2h\"", "top_k: 10", "accept: 0.05", "audience: active",
        "seed: 1", "name: \"control\"", "jaccard:candidate_side=in:user_side=und"}) {
    EXPECT_THAT(text, HasSubstr(line));
  }
  EXPECT_EQ(FormatScenario(PlanFor(text, kYear)->scenario), text);
}

TEST(Plan, NamesWhatIsWrongAndWhatWouldBeRight) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"seed: 1\ntopk: 3", R"(line 2: unknown field "topk"; did you mean "top_k"?)"},
      {"accept: 1.5", "line 1: accept is 1.5; it must be a number from 0 to 1"},
      {"accept: nan", "accept is nan"},
      {"replicates: 0", "replicates is 0; it must be a whole number from 1"},
      {"step: 3600", "put the value in quotes"},
      {"\xEF\xBB\xBF audience: 'all'", "without quotes"},
      {"step: '10'", "one of the units"},
      {"step: '0s'", "more than 0"},
      {"step: '2h' every: '3h'", "multiple of the step"},
      {"step: '0.1s'", "the limit is 1000000"},
      {"step: '1s' replicates: 100", "the limit is 10000000"},
      {"warmup: '8d'", "longer than the log (about 7 days)"},
      {"link_lifetime: '-1d'", "link_lifetime is \"-1d\""},
      {"distance_sources: '1'", "at least 2"},
      {"arm { name: 'a' }", "needs a predictor"},
      {"arm { name: 'control' predictor: 'random' }", "cannot have a predictor"},
      {"arm { predictor: 'random' } arm { predictor: 'random' }", "two arms"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(std::string(PlanFor(text).status().message()), HasSubstr(message));
  }
}

TEST(Plan, RefusesAContradictionOrMisspellingWithItsLineAndField) {
  const std::string arm = "arm { predictor: 'jaccard'";
  const std::vector<std::pair<std::string, const char*>> cases = {
      {arm + "\nweak_tie: 1\n\n}", R"(unknown field "weak_tie"; did you mean "weak_ties"?)"},
      {arm + "\nplacebo: shufled\n# shufled\n}", R"(unknown placebo "shufled"; did you mean)"},
      {"\ncohort: yes\n\nseed: 1", R"(unknown cohort "yes")"},
      {"arm {\npredictor: 'jacard' }", R"(unknown predictor "jacard")"},
      {arm + "\nweak_ties: 2 }", "weak_ties is 2; it must be a number from 0 to 1"},
      {arm + "\ncooldown: '3' }", "cooldown is \"3\""},
      {arm + "\nseed: 3 }", "seed does not belong here; write it at the top"},
      {"\ngroups: 'g.csv'", "groups does not belong here; write it inside input"},
      {"\nbudget: 5\n" + arm + " acceptance: outright }",
       "budget is set, but acceptance is outright"},
      {"budget: 5\ndose: 0.1", "dose is set, and so is a budget"},
      {"\nbaseline: 'randon'", R"(unknown arm "randon"; did you mean "random"?)"},
      {"\ncooldown: 7d", R"("cooldown: 7d" cannot be read; put the value in quotes)"},
      {"\ntreated: 20%", R"("treated: 20%" cannot be read; write a share as 0.2)"},
      {"\n  top_k: -1", R"("top_k: -1" cannot be read; write a whole number)"},
      {"\n" + arm, "the file ends too early"},
      {"step: '1d'\ncooldown: '12h'", "cooldown is 12h, but rounds are 1d apart"},
      {"budget: 5\nsweep: 'accept=0.1,0.5'", "accept is 0.1, but with a budget"},
      {"\nvariant { acceptance: outright accept: 0.1 }", "accept is 0.1, but with outright"},
      {"\nhorizon: 'long'", "horizon is \"long\""},
      {"\nhorizon: '1e9%'", "horizon is 1e9%, which makes"},
      {"warmup: '0s'\ncohort: true", "cohort is set, but with no warm-up"},
      {"\narm { name: 'control' onward: 0.1 }", "the arm \"control\" cannot have"},
      {"\nwindow { from: '1d' }", "window needs state"},
      {"\nwindow { state: off }", "window needs from or until"},
      {"window { state: off\nfrom: 'soon' }", "from is \"soon\"; write a date"},
      {"window { from: '1d'\ntop_k: 3 }", "top_k belongs inside the window's change"},
      {"window { from: '1d' state: off\nchange { top_k: 3 } }",
       "change is set, but the window is off"},
      {"window { from: '1d' change {\ntop_k: 0 } }", "top_k is 0"},
      {"\nwindow { from: '2d' until: '1d' state: on }", "window holds no round"},
      {"\nwindow { from: '1999-01-01' state: off }", "window holds no round"},
      {"window { until: '2d' state: off }\nwindow { from: '1d' state: off }", "window overlaps"},
      {"sweep: 'seed=1,2'\nsweep: 'weakties=0,1'",
       R"(unknown option to sweep "weakties"; did you)"},
      {"\nsweep: ['seed=1,2', 'accept=0,2']", "accept is 2"},
      {"\nsweep: 'accept=0.1,0.1'", "sweep is \"accept=0.1,0.1\"; write an option"},
      {"\nsweep: 'accept'", "sweep is \"accept\""},
      {"\nseed: 1\nsweep: 'seed=1,2'", "seed is set, but it is also swept"},
      {arm + "\nsweep: 'step=1h,2h' }", "sweep names step, which holds for a whole run"},
      {arm + "\nsweep: 'user_side=in,up' }", "unknown jaccard user_side \"up\""},
      {arm + "\naccept: 0.1 }\nvariant { accept: 0.2 }",
       "accept is set for one arm, but a variant"},
      {"variant { top_k: 2 }\nvariant { top_k: 2 }", "two variants are called"},
      {"\nvariant { predictor: 'random' }", "variant takes a name and options alone"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(std::string(PlanFor(text).status().message()),
                HasSubstr(absl::StrCat("s.txtpb, line 2: ", message)));
  }
}

TEST(Plan, EveryOptionOfAnArmCanBeSetForAllAndIsInherited) {
  for (const Option* option : OptionsOf(*proto::Arm::descriptor())) {
    const Option* const shared = proto::Scenario::descriptor()->FindFieldByName(option->name());
    ASSERT_NE(shared, nullptr) << option->name();
    EXPECT_EQ(shared->type(), option->type());
  }
  const Plan plan = PlanFor(R"pb(
                      top_k: 3
                      accept: 0.2
                      step: "1d"
                      warmup: "1d"
                      window {
                        from: "2d"
                        until: "1970-01-06"
                        change { predictor: "jaccard" accept: 0.4 }
                      }
                      arm { predictor: "random" top_k: 5 }
                      arm {
                        predictor: "random"
                        window { from: "50%" state: on }
                      })pb")
                        .value();
  std::vector<std::string> policies;
  for (const Schedule& schedule : plan.schedules) {
    std::string& text = policies.emplace_back();
    for (uint32_t step = 1; step < plan.clock.steps; ++step) {
      const Policy& policy = schedule.At(step);
      absl::StrAppend(&text, policy.predictor ? policy.predictor->kind->name.substr(0, 1) : "-",
                      policy.options.top_k(), policy.options.accept() == 0.4 ? "! " : " ");
    }
  }
  EXPECT_THAT(policies, testing::ElementsAre("-3 -3 -3! -3! -3 -3 -3 ", "r5 r5 j5! j5! r5 r5 r5 ",
                                             "-3 -3 -3 -3 r3 r3 r3 "));
  EXPECT_EQ(plan.scenario.arm(2).window(0).from(), "4d");
}

TEST(Sweeps, MakeArmsOfAnArmsOptionsAndStudiesOfTheRest) {
  const Scratch scratch;
  const std::vector<Study> studies =
      ExpandStudies(ReadScenario(scratch.Write("s.txtpb", R"pb(
                      arm { predictor: "jaccard" sweep: "user_side = in, out" }
                      arm { name: "mine" sweep: "predictor=random" }
                      sweep: [ "weak-ties=0,0.50", "link_lifetime=1d,forever" ]
                      variant { name: "plain" }
                      variant { acceptance: uniform })pb"))
                        .value())
          .value();
  std::vector<std::string> names;
  std::ranges::transform(studies, std::back_inserter(names), &Study::name);
  for (const proto::Arm& arm : studies[2].scenario.arm()) names.push_back(arm.name());
  EXPECT_THAT(names,
              testing::ElementsAre(
                  "plain link_lifetime=1d", "plain link_lifetime=forever",
                  "acceptance=uniform link_lifetime=1d", "acceptance=uniform link_lifetime=forever",
                  "jaccard:user_side=in weak_ties=0", "jaccard:user_side=in weak_ties=0.5",
                  "jaccard:user_side=out weak_ties=0", "jaccard:user_side=out weak_ties=0.5",
                  "mine random weak_ties=0", "mine random weak_ties=0.50"));
  EXPECT_EQ(studies[2].scenario.link_lifetime(), "1d");
  EXPECT_EQ(studies[2].scenario.acceptance(), proto::Arm::uniform);
  EXPECT_EQ(studies[2].scenario.arm(5).weak_ties(), 0.5);
}

TEST(Durations, ReadBackAsTheyAreWritten) {
  EXPECT_EQ(*ParseDuration("", "1d12h"), 36 * kHour);
  EXPECT_EQ(*ParseDuration("", "1.5m"), 90 * kSecond);
  for (const Duration duration :
       {Duration{0}, Duration{1}, kSecond / 4, 100 * kSecond, 10 * kDay, kYear}) {
    EXPECT_EQ(*ParseDuration("", FormatDuration(duration)), duration);
  }
  for (const char* text : {"", "h", "1y", "1e3s", "infs", "nans", "1 h", "99999w"}) {
    EXPECT_FALSE(ParseDuration("", text).ok()) << text;
  }
}

}  // namespace
}  // namespace linkloop
