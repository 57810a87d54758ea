// Logs and options that would give a plausible wrong finding.

#include "absl/strings/str_cat.h"
#include "tests/support/cli.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

// made.csv has ten days from 1 January 2024, which is second 1,704,067,200.
class Trust : public Cli {
 protected:
  Trust() { Succeeds("generate --events 3000 --users 300 --duration 10d --out made.csv"); }

  // Writes stray.csv: made.csv with an event at each of these times.
  void AddEvents(std::initializer_list<int64_t> seconds) const {
    std::string log = File("made.csv");
    for (const int64_t second : seconds) absl::StrAppend(&log, "1,2,", second, ",retweet,\n");
    scratch_.Write("stray.csv", log);
  }

  // What the terminal shows, on one line.
  std::string Run(const std::string& arguments) const {
    std::string text = Succeeds("run --overwrite --out out " + arguments);
    std::ranges::replace(text, '\n', ' ');
    return text;
  }

  std::string Summary(const std::string& arm, const std::string& metric) const {
    const std::vector<Row> rows = Where(ReadCsv(scratch_ / "out/summary.csv"), "arm", arm);
    return Where(rows, "metric", metric).at(0).at("value");
  }

  // Whether the report has a finding that names the arm.
  bool Mentions(const std::string& arm) const {
    return absl::StrContains(File("out/report.html"), absl::StrCat(arm, "\\u0003 raises")) ||
           absl::StrContains(File("out/report.html"), absl::StrCat(arm, "\\u0003 lowers")) ||
           absl::StrContains(File("out/report.html"), absl::StrCat("for \\u0002", arm));
  }
};

TEST_F(Trust, AStrayTimeStopsTheRunAndTheAdviceGivesTheCleanResult) {
  const std::string options = " --predictors jaccard --replicates 1 ";
  Run("--events made.csv" + options);
  const std::string clean = File("out/trace.csv");
  for (const auto& seconds : std::initializer_list<std::initializer_list<int64_t>>{
           {1640000000}, {1735000000}, {1703700000}, {1640000000, 1690000000, 1703000000}}) {
    AddEvents(seconds);
    Fails("run --events stray.csv --out x", "stray.csv, line 3002 (");
    const std::string message = File("stderr");
    const size_t advice = message.find("give ") + 5;
    Run("--events stray.csv" + options +
        message.substr(advice, message.find(" to leave") - advice));
    EXPECT_TRUE(File("out/trace.csv") == clean) << message;
    Succeeds("inspect --events stray.csv");
  }
}

TEST_F(Trust, ATrickleOfOldEventsStopsTheRunEvenWithinDistantBounds) {
  std::string log = File("made.csv");
  for (int day = 1; day <= 100; ++day)
    absl::StrAppend(&log, "1,2,", 1704067200 - day * 86400, ",retweet,\n");
  scratch_.Write("stray.csv", log);
  for (const char* bounds : {"", "--from 2020-01-01 --until 2030-01-01"})
    Fails(absl::StrCat("run --events stray.csv --out x ", bounds), "such events, and would set");
}

// Five working days, and one message at the weekend.
TEST_F(Trust, ASilenceLikeTheLogsOwnIsNoStray) {
  std::vector<TestEvent> events = RandomEvents(1, 100, 1000);
  for (TestEvent& event : events)
    event.second = event.second / 200 * 86400 + event.second % 200 * 160;
  events.push_back({"u0", "u1", 6 * 86400 + 70000});
  scratch_.Write("week.csv", AsCsv(events));
  EXPECT_THAT(Run("--events week.csv --predictors random"), Not(HasSubstr("Warning")));
}

TEST_F(Trust, UnderAGivenClockNothingIsClaimedFromALogWithAStrayTime) {
  for (const char* log : {"stray.csv", "- < stray.csv"}) {
    const std::string run =
        absl::StrCat("--warmup 1d --step 1d --predictors popularity --events ", log);
    AddEvents({1710000000});
    EXPECT_THAT(Run(run), HasSubstr("parts 1 event at the end"));
    ASSERT_EQ(Shell("sed '1a 1,2,1703500000,retweet,' made.csv > stray.csv"), 0);
    EXPECT_THAT(Run(run), StartsWith("Warning: A silence of"));
    EXPECT_FALSE(Mentions("popularity"));
    EXPECT_THAT(Run("--from 2024-01-01 " + run), Not(HasSubstr("Warning")));
  }
}

TEST_F(Trust, ARoundThatTheLogCutsShortIsLeftOutOfTheHitRate) {
  const std::string options = "--events made.csv --warmup 3d --step 3d --predictors popularity ";
  const int64_t end = std::stoll(ReadCsv(scratch_ / "made.csv").at(0).at("time")) + 9L * 86400;
  Run(absl::StrCat(options, "--until ", end));
  const std::string whole = Summary("popularity", "hit_rate");
  EXPECT_GT(std::stod(whole), 0);
  Run(absl::StrCat(options, "--until ", end + 7200));
  EXPECT_EQ(ReadCsv(scratch_ / "out/trace.csv").back().at("step"), "3");
  EXPECT_EQ(Summary("popularity", "hit_rate"), whole);
}

TEST_F(Trust, NothingIsClaimedFromALogThatIsTooShortOrTooSmall) {
  EXPECT_THAT(Run("--events made.csv --predictors popularity"), Not(HasSubstr("Warning")));
  EXPECT_TRUE(Mentions("popularity"));
  for (const auto& [log, warning] :
       {std::pair("--events 2000 --duration 11s", "Warning: The log spans only"),
        {"--events 150", "Warning: The log has only 150 events"}}) {
    Succeeds(absl::StrCat("generate --out unfit.csv ", log));
    EXPECT_THAT(Run("--events unfit.csv --predictors popularity --accept 0.5"),
                StartsWith(warning));
    EXPECT_FALSE(Mentions("popularity"));
  }
}

TEST_F(Trust, NothingIsClaimedOnceAllLinksHaveLapsed) {
  EXPECT_THAT(Run("--events made.csv --link-lifetime 1s --step 1d"),
              StartsWith("Warning: All the control's links have lapsed"));
}

TEST_F(Trust, NothingIsClaimedForAnArmThatAddedNoLink) {
  scratch_.Write(
      "s.txtpb",
      "arm { predictor: 'popularity' } arm { name: 'idle' predictor: 'random' accept: 0 }");
  EXPECT_THAT(Run("s.txtpb --events made.csv"),
              StartsWith("Warning: No link was added by \"idle\","));
  EXPECT_FALSE(Mentions("idle"));
  EXPECT_TRUE(Mentions("popularity"));
}

TEST_F(Trust, NothingIsClaimedWhereABudgetForcesAcceptanceAndADoseMendsThat) {
  scratch_.Write("s.txtpb", "arm { predictor: 'popularity' } budget: 150");
  EXPECT_THAT(Run("s.txtpb --events made.csv"),
              StartsWith("Warning: The budget made users accept most of what they saw"));
  EXPECT_FALSE(Mentions("popularity"));
  for (const char* mended : {"--dose 0.2", "--budget 2"}) {
    EXPECT_THAT(Run(absl::StrCat("s.txtpb --events made.csv ", mended)), Not(HasSubstr("Warning")));
    EXPECT_TRUE(Mentions("popularity"));
  }
  EXPECT_THAT(Run("s.txtpb --events made.csv --budget 30 --acceptance choice"),
              StartsWith("Warning: The budget"));
  scratch_.Write("own.txtpb", "arm { name: 'own' predictor: 'popularity' budget: 150 }");
  EXPECT_THAT(Run("own.txtpb --events made.csv --dose 0.2"), Not(HasSubstr("Warning")));
  Fails("run --events made.csv --out x --dose 0.2 --budget 2", "drop one of the two");
}

// Two camps never link to each other, and only one of them is active after the warm-up.
TEST_F(Trust, ACampThatMerelyGainsLinksIsNoFindingAboutSeparation) {
  std::vector<TestEvent> events;
  std::string groups;
  for (const auto& [source, target, second] : RandomEvents(1, 100, 1000)) {
    events.push_back({"a" + source, "a" + target, 600 * second});
    if (second < 100) events.push_back({"b" + source, "b" + target, 600 * second});
  }
  for (int user = 0; user < 200; ++user)
    absl::StrAppend(&groups, "au", user, ",a\nbu", user, ",b\n");
  scratch_.Write("camps.csv", AsCsv(events));
  scratch_.Write("groups.csv", groups);
  const std::string shown = Run("--events camps.csv --groups groups.csv --predictors jaccard");
  EXPECT_THAT(shown, testing::ContainsRegex("group_assortativity +1.000 +1.000 +0 "));
  EXPECT_THAT(shown, Not(HasSubstr("group_modularity")));
  const std::vector<Row> summary = ReadCsv(scratch_ / "out/summary.csv");
  EXPECT_LT(std::stod(Where(summary, "metric", "group_modularity").at(0).at("ci_high")), 0);
}

}  // namespace
}  // namespace linkloop
