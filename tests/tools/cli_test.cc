// The program, as a user runs it.

#include "tests/support/cli.h"

#include "absl/strings/str_cat.h"

namespace linkloop {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

TEST_F(Cli, RunsWithOnlyALogAndSaysWhatItChose) {
  const std::string effects = Succeeds("run --events log.csv --out out");
  EXPECT_THAT(File("stderr"), HasSubstr("600 events"));
  EXPECT_THAT(File("stderr"), HasSubstr("warm-up 2m, then 88 steps of 10s"));
  EXPECT_THAT(effects, ContainsRegex("popularity: [0-9]+ links added"));
  EXPECT_THAT(effects, ContainsRegex("in_degree_gini .* -0.[0-9]+ to -0.[0-9]+"));
  EXPECT_THAT(effects, HasSubstr("simulation noise"));
  EXPECT_THAT(
      File("out/summary.csv"),
      StartsWith("arm,metric,control,value,effect,ci_low,ci_high,mean_effect,links_added\n"));
}

TEST_F(Cli, TheStoredScenarioRunsAgainAndFlagsOverrideIt) {
  Succeeds(
      "run --events log.csv --out a --predictors jaccard:user_side=out --step 100s --seed 010");
  EXPECT_THAT(File("a/scenario.txtpb"), HasSubstr("seed: 10\n"));
  Fails("run a/scenario.txtpb --out b --step 3m", ": every is 100s; it must be a multiple");
  Succeeds("run a/scenario.txtpb --out b");
  EXPECT_EQ(File("a/trace.csv"), File("b/trace.csv"));
  EXPECT_THAT(Succeeds("run a/scenario.txtpb --out c --predictors none"), HasSubstr("The control"));
  EXPECT_THAT(File("c/trace.csv"), Not(HasSubstr("jaccard")));
  Succeeds("run c/scenario.txtpb --out d");
  EXPECT_EQ(File("c/trace.csv"), File("d/trace.csv"));
}

// CMakeLists.txt has a test for each as it is, on its own made-up log.
TEST_F(Cli, TheShippedScenariosRunOnAUsersLog) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(LINKLOOP_SOURCE_DIR "/scenarios")) {
    EXPECT_THAT(Contents(entry.path()), StartsWith("question: "));
    Succeeds(absl::StrCat("run '", entry.path().string(),
                          "' --events log.csv --step 100s --replicates 2 --out ", ++count));
    EXPECT_THAT(File("stderr"), HasSubstr("600 events"));
    EXPECT_THAT(File(absl::StrCat(count, "/summary.csv")), HasSubstr(",clustering,"));
  }
  EXPECT_GE(count, 6);
}

TEST_F(Cli, AFlagReplacesEveryValueOfItsOption) {
  scratch_.Write("s.txtpb", R"pb(
    arm {
      predictor: "random"
      accept: 0.5
      window {
        from: "50%"
        change { accept: 1 }
      }
    }
    arm { predictor: "jaccard" sweep: "accept=0.1,0.2" })pb");
  Succeeds("run s.txtpb --events log.csv --step 100s --out a --accept 0");
  EXPECT_THAT(File("stderr"), HasSubstr("--accept replaces"));
  EXPECT_THAT(CountBy(ReadCsv(scratch_ / "a/trace.csv"), "recommended_links"),
              testing::ElementsAre(testing::Pair("0", 150)));
  Succeeds("run a/scenario.txtpb --out b --sweep top-k=1,2");
  EXPECT_THAT(File("b/trace.csv"), HasSubstr("jaccard top_k=2,"));
  Succeeds("run b/scenario.txtpb --out c --top-k 3");
  EXPECT_EQ(CountBy(ReadCsv(scratch_ / "c/trace.csv"), "arm").size(), 3);
  EXPECT_THAT(File("c/trace.csv"), Not(HasSubstr("top_k=")));
}

TEST_F(Cli, ASweepOfARunWideOptionMakesStudiesWithOneStep) {
  const std::string run = "run --events log.csv --replicates 3 --predictors random --out out ";
  const std::string shown = Succeeds(run + "--sweep link_lifetime=10s,forever");
  EXPECT_EQ(shown.rfind("Warning: The log spans only"), 0);  // Once, for both studies.
  EXPECT_THAT(File("out/2-link_lifetime=forever/scenario.txtpb"), HasSubstr("step: \"5s\""));
  EXPECT_EQ(CountBy(ReadCsv(scratch_ / "out/summary.csv"), "study").size(), 2);
  Succeeds("run --events log.csv --replicates 3 --predictors random --step 5s --out alone");
  EXPECT_EQ(File("alone/trace.csv"), File("out/2-link_lifetime=forever/trace.csv"));
  const std::string report = File("out/report.html");
  Succeeds("report out");
  EXPECT_EQ(File("out/report.html"), report);
  Succeeds("run out/scenario.txtpb --out again");
  EXPECT_EQ(File("again/summary.csv"), File("out/summary.csv"));

  Succeeds(
      "run --events log.csv --replicates 1 --predictors none --out mixed --sweep every=15s,100s "
      "--sweep until=1970-01-01T00:09,1971-01-01");
  EXPECT_THAT(File("mixed/4-every=100s-until=1971-01-01/scenario.txtpb"),
              HasSubstr("warmup: \"1m\"\nstep: \"5s\""));

  Fails("export out --graph g.csv", "name one, such as out/1-link_lifetime=10s");
  Fails(run, "already holds a run");
  Fails(run + "--overwrite --sweep warmup=10s,1d", "longer than the log");
  EXPECT_EQ(File("out/report.html"), report);
  scratch_.Write("out/1-link_lifetime=10s/notes.txt", "mine");
  Succeeds(run + "--overwrite --step 100s");
  EXPECT_EQ(File("out/1-link_lifetime=10s/notes.txt"), "mine");
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/2-link_lifetime=forever"));
}

TEST_F(Cli, ReportsAgainstAnyArmAndOnSeveralRuns) {
  Succeeds("generate --events 1000 --out log.csv");
  Succeeds("run --events log.csv --step 3d --out a");
  Succeeds("run a/scenario.txtpb --out b --baseline random");
  const std::string report = File("a/report.html");
  std::filesystem::remove(scratch_ / "a/report.html");
  Succeeds("report a");
  EXPECT_EQ(File("a/report.html"), report);
  EXPECT_THAT(Succeeds("report a --baseline random --out r.html --summary s.csv"),
              HasSubstr("Effects against random"));
  EXPECT_EQ(File("s.csv"), File("b/summary.csv"));
  EXPECT_THAT(Succeeds("report a b --out both.html"),
              testing::ContainsRegex("Across the studies.*In every case it"));
  Fails("report a b", "name one with --out");
  Fails("report a ./a --out r.html", "named twice");
  Fails("report a --baseline randon", "did you mean \"random\"?");
  Fails("report a --out b/report.html", "belongs to a run");
  Fails("report a --out log.csv", "the log itself");
  Fails("report missing", "cannot read missing/trace.pb");
}

TEST_F(Cli, SaysWhenAComparisonWouldMislead) {
  const std::string run = "run --events log.csv --step 100s --overwrite --out out --predictors ";
  EXPECT_THAT(Succeeds(run + "jaccard:user_side=in,random --accept 0.3"), HasSubstr("--budget"));
  EXPECT_THAT(Succeeds(run + "popularity,random --accept 0.3"), Not(HasSubstr("--budget")));
  EXPECT_THAT(Succeeds(run + "random --link-lifetime 99s"), HasSubstr("lapsed before"));
  scratch_.Write("s.txtpb",
                 "arm { predictor: 'random' onward: 0.5 } arm { name: 'twin' predictor: 'random' "
                 "onward: 0.5 } horizon: '200s'");
  const std::string caveats = Succeeds("run s.txtpb --events log.csv --step 100s --out own");
  for (const char* caveat :
       {"differ in onward linking", "have the same settings", "The last 2 steps are beyond"}) {
    EXPECT_THAT(caveats, HasSubstr(caveat));
  }
  EXPECT_THAT(Succeeds(run + "random --sweep reciprocate=0,1 --budget 5"),
              HasSubstr("unequal numbers"));
  EXPECT_THAT(Succeeds(run + "random --sweep onward=0,0.5"),
              Not(HasSubstr("differ in onward linking")));
  Succeeds(run + "random --group-bias 0.5");
  EXPECT_THAT(File("stderr"), HasSubstr("group_bias goes by the tracked communities"));
}

TEST_F(Cli, RefusesBadRequestsBeforeWritingAnything) {
  scratch_.Write("bad.csv", "source,target,time\na,b,1\nb,c,later\n");
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"--events missing.csv", "cannot read missing.csv: No such file"},
      {"--events bad.csv", "bad.csv, line 3: \"later\" is not a time"},
      {"", "name one with --events"},
      {"log.csv", "put --events before it"},
      {"--events log.csv --predictors adamic_adar", "did you mean \"adamic-adar\"?"},
      {"--events log.csv --replicate=3", "did you mean \"--replicates\"?"},
      {"--events log.csv --audience everyone", "active, all"},
      {"--events log.csv --top-k -1",
       "--top-k is \"-1\"; it must be a whole number from 1 to 1000"},
      {"--events log.csv --threads -2", "--threads is \"-2\""},
      {"--events log.csv --warmup 1d", "--warmup is 1d, which is longer than the log"}};
  for (const auto& [arguments, message] : cases) {
    Fails(absl::StrCat("run --out out ", arguments), message);
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out"));
  Fails("rum", "did you mean \"run\"?");
  Fails("run --events log.csv --out log.csv", "must be a folder");
}

TEST_F(Cli, ReplacesNothingUnasked) {
  const std::string log = File("log.csv");
  Succeeds("run --events log.csv --step 100s --out out");
  const std::string trace = File("out/trace.csv");
  scratch_.Write("out/notes.txt", "mine");
  Fails("run --events log.csv --out out", "already holds a run");
  Fails("run --events missing.csv --out out --overwrite", "cannot read");
  Fails("run --events out/trace.csv --out out --overwrite", "would replace the input");
  Fails("export out --graph out/trace.csv", "belongs to a run");
  Fails("generate --out out/journals/organic.pb", "belongs to a run");
  scratch_.Write("scenario.txtpb", "# mine");
  Fails("run scenario.txtpb --events log.csv --out . --overwrite", "is not from a run");
  Fails("export out --graph log.csv", "the log itself");
  Fails("convert --events log.csv --out ./log.csv", "the log itself");
  EXPECT_EQ(File("out/trace.csv"), trace);
  EXPECT_EQ(File("log.csv"), log);

  Succeeds("run --events log.csv --step 100s --out out --overwrite --predictors none");
  EXPECT_NE(File("out/trace.csv"), trace);
  EXPECT_EQ(File("out/notes.txt"), "mine");
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/journals/arm-1-replicate-0.pb"));
}

TEST_F(Cli, ExportsWithoutTheLog) {
  Succeeds("run --events log.csv --step 100s --out out --predictors random");
  std::filesystem::remove(scratch_ / "log.csv");
  Succeeds("export out --arm random --replicate 4 --graph g.csv --communities c.csv");
  const Row last = ReadCsv(scratch_ / "out/trace.csv").back();
  EXPECT_EQ(absl::StrCat(ReadCsv(scratch_ / "g.csv").size()), last.at("links"));
  EXPECT_EQ(absl::StrCat(ReadCsv(scratch_ / "c.csv").size()), last.at("users"));
  Fails("export out --arm randon --graph g.csv", "did you mean \"random\"?");
  Fails("export out --step 99 --graph g.csv", "this run has 0 to 9");
  Fails("export out --replicate 5 --graph g.csv", "this run has 0 to 4");
  Fails("export out --recommendations r.csv", "--keep-lists");
  Fails("export out --graph g.csv --communities ./g.csv", "named twice");
  Fails("export out", "nothing to export");
  scratch_.Write("log.csv", "a,b,1600000000\n");
  Succeeds("run --events log.csv --out lists --keep-lists");
  Succeeds("export lists --recommendations r.csv");
  EXPECT_THAT(File("stderr"), HasSubstr("choose an --arm"));
}

TEST_F(Cli, ConvertsInspectsGeneratesAndLists) {
  scratch_.Write("small.txt", "b c 1600000060 MT\na b 1600000000 RT\nc c 1600000001 RE\n");
  EXPECT_EQ(Succeeds("convert --events small.txt"),
            "source,target,time,type\na,b,2020-09-13T12:26:40Z,retweet\nb,c,2020-09-13T12:27:40Z,"
            "mention\n");
  EXPECT_THAT(Succeeds("inspect --events small.txt"), HasSubstr("1 self-interaction\n"));
  scratch_.Write("odd.txt", "=1+1 -a 1600000000\n");
  Succeeds("convert --events odd.txt --out odd.csv");
  EXPECT_EQ(Succeeds("convert --events odd.csv"), File("odd.csv"));
  Succeeds("generate --events 2000 --users 150 --duration 2d --out made.csv.gz");
  EXPECT_THAT(Succeeds("inspect --events made.csv.gz"), HasSubstr("2,000 events among 150 users"));

  const std::string list = Succeeds("list");
  EXPECT_THAT(list, ContainsRegex("user_side .*default und"));
  Succeeds("run --events small.txt --out out");
  const std::vector<Row> trace = ReadCsv(scratch_ / "out/trace.csv");
  for (const auto& [column, value] : trace.front())
    EXPECT_THAT(list, HasSubstr("  " + column + " "));
}

}  // namespace
}  // namespace linkloop
