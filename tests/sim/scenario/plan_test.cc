#include "sim/scenario/plan.h"

#include "core/status.h"
#include "gmock/gmock.h"
#include "sim/scenario/scenario_file.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

absl::StatusOr<Plan> PlanFor(const std::string& text, Duration span = kWeek) {
  const Scratch scratch;
  LINKLOOP_ASSIGN(const proto::Scenario scenario, ReadScenario(scratch.Write("s.txtpb", text)));
  LINKLOOP_ASSIGN(Plan plan, Plan::For(scenario));
  LINKLOOP_TRY(plan.SetClock(0, span));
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
      {"accept: 1.5", "--accept is 1.5; it must be a number from 0 to 1"},
      {"accept: nan", "--accept is nan"},
      {"replicates: 0", "--replicates is 0; it must be a whole number from 1"},
      {"step: 3600", "put the value in quotes"},
      {"\xEF\xBB\xBF audience: 'all'", "without quotes"},
      {"step: '10'", "one of the units"},
      {"step: '0s'", "more than 0"},
      {"step: '2h' every: '3h'", "multiple of the step"},
      {"step: '0.1s'", "the limit is 1000000"},
      {"step: '1s' replicates: 100", "the limit is 10000000"},
      {"warmup: '8d'", "longer than the log (about 7 days)"},
      {"link_lifetime: '-1d'", "--link-lifetime is \"-1d\""},
      {"distance_sources: '1'", "at least 2"},
      {"arm { name: 'a' }", "needs a predictor"},
      {"arm { name: 'control' predictor: 'random' }", "cannot have a predictor"},
      {"arm { predictor: 'random' } arm { predictor: 'random' }", "two arms"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(std::string(PlanFor(text).status().message()), HasSubstr(message));
  }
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
