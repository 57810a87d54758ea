// `evaluate` and `recommend`, and the same metrics within a run, as a user meets them.

#include <cmath>
#include <span>

#include "absl/strings/str_replace.h"
#include "sim/evaluate/evaluate.h"
#include "sim/evaluate/recommend.h"
#include "tests/support/cli.h"

namespace linkloop {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kPredictors =
    " --predictors random,popularity,jaccard,katz,pagerank:method=push,global-lhn,salsa,user-knn,"
    "item-knn,implicit-mf:rank=8:lambda=5,cbcf:rank=4,cbcf-plus:rank=4,factblr:epochs=3,shortest-"
    "path ";

class Offline : public Cli {
 protected:
  std::vector<Row> Table(const std::string& arguments) const {
    Succeeds(arguments + " --out table.csv");
    return ReadCsv(scratch_ / "table.csv");
  }

  std::vector<std::string> Candidates(const std::string& arguments) const {
    std::vector<std::string> candidates;
    for (const Row& row : Table("recommend " + arguments))
      candidates.push_back(row.at("candidate"));
    return candidates;
  }
};

double Number(const Row& row, const std::string& column) { return std::stod(row.at(column)); }

TEST_F(Offline, ReportsProgressWhileFittingAndScoring) {
  std::map<std::string, std::vector<double>> shares;  // By task. An unknown share is -1.
  OfflineOptions options;
  options.out = scratch_ / "table.csv";
  options.on_task = [&](const std::string& task, std::optional<double> done) {
    shares[task].push_back(done.value_or(-1));
  };
  proto::Recommendation recommendation;
  proto::Listing& listing = *recommendation.mutable_listing();
  listing.mutable_input()->add_events(scratch_ / "log.csv");
  listing.add_predictor("cbcf");
  listing.add_predictor("factblr:epochs=4");
  Require(Recommend(recommendation, options));
  EXPECT_THAT(shares["cbcf: fitting, iteration 2"], ElementsAre(-1));
  EXPECT_THAT(shares["factblr:epochs=4: fitting"], ElementsAre(0, 0.25, 0.5, 0.75));
  const std::vector<double> lists = shares["cbcf: making lists"];
  ASSERT_GT(lists.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(lists));
  EXPECT_EQ(lists.back(), 1);

  proto::Evaluation evaluation;
  *evaluation.mutable_listing() = listing;
  evaluation.set_split("80%");
  evaluation.set_repeats(2);
  Require(Evaluate(evaluation, options).status());
  EXPECT_THAT(shares["repeat 2 of 2, cbcf: scoring pairs"], testing::Contains(1));
}

// a -> b -> c -> d and b -> e, so common neighbours give a: c, e; b: d; c: e; e: c.
TEST_F(Offline, EvaluatesAGraphSmallEnoughToWorkOut) {
  scratch_.Write("train.txt", "a b\nb c\nc d\nb e\n");
  scratch_.Write("test.txt", "a c\nd a\na b\nf a\n");
  const std::string call =
      "evaluate --train train.txt --test test.txt --top-k 2 --predictors common-neighbors";
  const std::vector<Row> rows = Table(call);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(File("stderr"), HasSubstr("3, without 1 that are training links too"));
  EXPECT_THAT(File("stdout"), testing::ContainsRegex("common-neighbors +0.0833 +0.6667"));
  EXPECT_EQ(rows[0].at("predictor"), "training");
  EXPECT_EQ(rows[0].at("precision"), "");
  EXPECT_DOUBLE_EQ(Number(rows[0], "arsl"), (4 + 3 / 2.0 + 1 / 3.0) / 30);
  EXPECT_DOUBLE_EQ(Number(rows[0], "rd"), 1 / 3.0);
  EXPECT_DOUBLE_EQ(Number(rows[0], "rae"), 6.0 / (3 + 2 + 1));
  EXPECT_DOUBLE_EQ(Number(rows[1], "precision"), 1 / 12.0);
  EXPECT_DOUBLE_EQ(Number(rows[1], "mpd"), 5 / 1.5 - 2);
  // Of 23 non-links, 4 score 1 as the hit does, and 19 score 0 as the other two test links do.
  EXPECT_DOUBLE_EQ(Number(rows[1], "auc"), (19 + 4 / 2.0 + 2 * 19 / 2.0) / (3 * 23));
  EXPECT_EQ(rows[1].at("unexp"), "");
  EXPECT_EQ(Table(call + " --fill")[1].at("coverage"), "1.0");
  EXPECT_EQ(Table(call + " --metrics rd,PRECISION")[1].size(), 3);
}

TEST_F(Offline, GivesOneTableForAnyThreadsOrderOrSpellingOfTheLinks) {
  std::string train;
  std::string reversed = "Follows\n\nTarget;Source\n";
  std::string test;
  for (const auto& [source, target, second] : RandomEvents(1, 100, 600)) {
    absl::StrAppend(second < 700 ? &train : &test, source, " ", target, "\n");
    if (second < 700) reversed.insert(23, absl::StrCat(target, ";", source, "\r\n"));
  }
  scratch_.Write("train.txt", train);
  scratch_.Write("reversed.csv", reversed);
  scratch_.Write("test.txt", test);
  const std::string call = absl::StrCat("evaluate", kPredictors);
  const std::vector<Row> rows = Table(call + "--train train.txt --test test.txt --threads 1");
  EXPECT_EQ(Table(call + "--train reversed.csv --test test.txt --threads 3"), rows);
  const std::vector<Row> by_time = Table(call + "--events log.csv --split 700 --time-unit s");
  for (const char* column : {"precision", "mpd", "arsl", "ccc"}) {
    EXPECT_NEAR(Number(by_time[3], column), Number(rows[3], column), 1e-12) << column;
  }
}

TEST_F(Offline, UndirectedListsAverageBothScores) {
  const std::string call = "recommend --events log.csv --undirected --predictors pagerank";
  std::string both_ways;
  for (const auto& [source, target, second] : RandomEvents(1, 100, 600)) {
    absl::StrAppend(&both_ways, source, " ", target, "\n", target, " ", source, "\n");
  }
  scratch_.Write("both.txt", both_ways);
  std::map<std::string, std::map<std::string, double>> means;
  for (const Row& row : Table("recommend --train both.txt --predictors pagerank --top-k 100")) {
    means[row.at("user")][row.at("candidate")] += Number(row, "score") / 2;
    means[row.at("candidate")][row.at("user")] += Number(row, "score") / 2;
  }
  const std::vector<Row> firsts = Where(Table(call), "rank", "1");
  ASSERT_EQ(firsts.size(), means.size());
  for (const Row& row : firsts) {
    double best = 0;
    for (const auto& [candidate, mean] : means[row.at("user")]) best = std::max(best, mean);
    EXPECT_NEAR(Number(row, "score"), best, 1e-6);
  }
}

TEST_F(Offline, ContentSeesStemsOfWhatHasBeenPostedAndEachPostOnce) {
  scratch_.Write("posts.tsv",
                 "a\tx\t1600000000\tThe CATS are running, fast, http://t.co/dog\n"
                 "a\ty\t1600000000\tThe CATS are running, fast, http://t.co/dog\n"
                 "a\tx\t1600000001\tÜber\n"
                 "b\tx\t1600000002\t#cat\truns\n"
                 "c\tx\t1600000003\tdog https://t.co/dog\n"
                 "d\tx\t1600000004\t@ÜBER!\n"
                 "c\tx\t1600009000\tthe cats are running fast\n");
  const std::string call = "--events posts.tsv --predictors content --users a ";
  const std::string early = call + "--columns text=4- --until 1600000100";
  EXPECT_THAT(Candidates(early), ElementsAre("b", "d"));
  // Three of a's terms are their own, with twice the rarity of the three that they share.
  EXPECT_NEAR(Number(Table("recommend " + early)[1], "score"), 1 / std::sqrt(15), 1e-9);
  EXPECT_THAT(Candidates(early + " --language none"), ElementsAre("d"));
  EXPECT_EQ(Candidates(call + "--columns text=4-").front(), "c");
  scratch_.Write("text.csv", "user,text\na,\"red, green\"\nc,greens\nb,blue\n");
  EXPECT_THAT(Candidates(call + "--text text.csv"), ElementsAre("c"));

  Succeeds(
      "run --events posts.tsv --columns text=4- --predictors content --warmup 1m --step 1h "
      "--audience all --accept 0 --replicates 1 --keep-lists --metrics ild --out run");
  Succeeds("export run --arm content --recommendations lists.csv");
  EXPECT_EQ(CountBy(Where(ReadCsv(scratch_ / "lists.csv"), "user", "a"), "candidate"),
            (Tallies{{"b", 1}, {"d", 1}}));
  EXPECT_NEAR(Number(ReadCsv(scratch_ / "run/trace.csv").back(), "ild"), 1, 1e-12);
}

TEST_F(Offline, ARoundOfARunMeasuresAsAnEvaluationDoes) {
  std::vector<TestEvent> events = RandomEvents(2, 40, 500);
  for (const TestEvent& event : RandomEvents(2, 40, 500))
    events.push_back({"first", event.source, 0});
  for (const TestEvent& event : RandomEvents(2, 40, 500))
    events.push_back({"first", event.target, 0});
  scratch_.Write("log.csv", AsCsv(events));
  Succeeds(
      "run --events log.csv --predictors salsa --warmup 600s --step 200s --every 400s "
      "--horizon 200s --audience all --replicates 1 --metrics all --out run");
  const std::vector<Row> steps = Where(ReadCsv(scratch_ / "run/trace.csv"), "arm", "salsa");
  Succeeds("export run --arm salsa --step 0 --communities communities.csv");
  const Row offline = Table(
      "evaluate --events log.csv --split 600 --time-unit s --predictors salsa "
      "--communities communities.csv")[1];
  // The two commands break ties by other draws, which matters most to who is shown.
  for (const std::string column : {"mpd", "aew", "ltn", "pgc", "crecall"}) {
    EXPECT_NEAR(Number(steps[1], column), Number(offline, column), column == "pgc" ? 0.02 : 0.004)
        << column;
    EXPECT_EQ(steps[2].at(column), "") << column;
  }
  for (const char* column : {"precision", "err_ia"}) {
    EXPECT_EQ(steps[1].at(column), "") << column;
    EXPECT_NEAR(Number(steps[2], column), Number(offline, column), 0.004) << column;
    EXPECT_GT(Number(offline, column), 0.02);
  }
  const std::vector<Row> summary = ReadCsv(scratch_ / "run/summary.csv");
  EXPECT_EQ(Where(summary, "metric", "precision").at(0).at("value"), steps[2].at("precision"));
  EXPECT_DOUBLE_EQ(Number(Where(summary, "metric", "ltn").at(0), "value"),
                   (Number(steps[1], "ltn") + Number(steps[3], "ltn")) / 2);
}

TEST_F(Offline, EveryPredictorRunsInTheLoopAlikeOnAnyThreads) {
  const std::string call = absl::StrCat(
      "run --events log.csv --step 100s --replicates 1 --link-lifetime 300s "
      "--accept 0.3 --overwrite --out run",
      kPredictors);
  for (const char* more : {"--metrics all", "--exposure-cap 2 --long-tail 0.5"}) {
    Succeeds(call + more + " --threads 1");
    const std::string trace = File("run/trace.csv");
    Succeeds(call + more + " --threads 3");
    EXPECT_TRUE(File("run/trace.csv") == trace);
    EXPECT_THAT(trace, Not(testing::ContainsRegex("nan|inf")));
  }
  const std::vector<Row> rows = ReadCsv(scratch_ / "run/trace.csv");
  EXPECT_EQ(rows.back().at("mpd"), "");
  EXPECT_GT(Number(Where(rows, "arm", "cbcf:rank=4").at(1), "iterations"), 0);
  EXPECT_THAT(File("stdout"), HasSubstr("Give --features"));
}

TEST_F(Offline, TheSummaryLeavesOutARoundThatTheLogCutsShort) {
  Succeeds(
      "run --events log.csv --predictors jaccard --warmup 590s --step 200s --replicates 1 --out "
      "run");
  const std::vector<Row> steps = Where(ReadCsv(scratch_ / "run/trace.csv"), "arm", "jaccard");
  ASSERT_EQ(steps.size(), 4);
  EXPECT_DOUBLE_EQ(
      Number(Where(ReadCsv(scratch_ / "run/summary.csv"), "metric", "precision").at(0), "value"),
      (Number(steps[1], "precision") + Number(steps[2], "precision")) / 2);
}

// On a cycle of 60, a link 20 ahead is nearer than 39 of a user's 57 non-links.
TEST_F(Offline, AucRanksPairsWhoseScoresAreTiny) {
  std::string cycle;
  std::string ahead;
  for (int user = 0; user < 60; ++user) {
    absl::StrAppend(&cycle, user, " ", (user + 1) % 60, "\n");
    absl::StrAppend(&ahead, user, " ", (user + 20) % 60, "\n");
  }
  scratch_.Write("cycle.txt",
                 "%%MatrixMarket matrix coordinate pattern general\n60 61 60\n" + cycle);
  scratch_.Write("ahead.txt", ahead);
  const std::string call =
      "evaluate --train cycle.txt --test ahead.txt --metrics auc --predictors "
      "katz,matrix-forest,shortest-path";
  for (const auto& [more, auc] :
       {std::pair("", 39 / 57.0), {",global-lhn --undirected", 19 / 55.0}}) {
    const std::vector<Row> rows = Table(call + more);
    for (const Row& row : std::span(rows).subspan(1))
      EXPECT_NEAR(Number(row, "auc"), auc, 1e-9) << row.at("predictor");
  }
}

TEST_F(Offline, RepeatedHoldoutsGiveAMeanASpreadAndCurvesOfThatArea) {
  const Row row = Table(
      "evaluate --links log.csv --holdout 0.25 --repeats 3 --undirected --metrics auc "
      "--predictors salsa --roc roc.csv")[1];
  std::vector<double> areas;
  for (const char* repeat : {"0", "1", "2"}) {
    const std::vector<Row> curve = Where(ReadCsv(scratch_ / "roc.csv"), "repeat", repeat);
    double& area = areas.emplace_back();
    for (size_t i = 1; i < curve.size(); ++i) {
      area +=
          (Number(curve[i], "false_positive_rate") - Number(curve[i - 1], "false_positive_rate")) *
          (Number(curve[i], "true_positive_rate") + Number(curve[i - 1], "true_positive_rate")) / 2;
    }
  }
  const double mean = (areas[0] + areas[1] + areas[2]) / 3;
  EXPECT_NEAR(Number(row, "auc"), mean, 1e-4);
  EXPECT_NEAR(Number(row, "auc_sd"),
              std::hypot(areas[0] - mean, areas[1] - mean, areas[2] - mean) / std::sqrt(2), 1e-4);
  EXPECT_GT(Number(row, "auc_sd"), 0.001);
}

TEST_F(Offline, SaysWhatToDoAboutEachMistake) {
  scratch_.Write("train.txt", "1 2\n2 1\n2 3\n");
  scratch_.Write("uv.txt", "u v\n1 2\n");
  Fails("evaluate --train train.txt", "--train FILE --test FILE, or --events FILE");
  Fails("evaluate --train train.txt --test train.txt", "nothing to predict");
  Fails("evaluate --train uv.txt --test train.txt", "as in --columns source=1,target=2");
  Fails("evaluate --events log.csv --split 2030-01-01", "events on both sides");
  Fails("evaluate --events log.csv --split 80% --metrics precison", "did you mean \"precision\"");
  Fails("evaluate --events log.csv --split 80% --out log.csv", "log.csv");
  Fails("recommend --train train.txt --users 1,4", "\"4\" is not in the graph");
  Fails("recommend --train train.txt --predictors content", "with --text");
  Fails("recommend --train train.txt --predictors content --language elvish", "english");
  Fails("run --events log.csv --out run --predictors content", "--columns text=");
  Fails("run --events log.csv --out run --metrics awe", "did you mean \"aew\"");
  scratch_.Write("indexed.csv", ",0,1\n0,1,3\n1,3,1\n");
  scratch_.Write("labelled.csv", "source,target,label\n1,3,1\n3,1,0\n");
  scratch_.Write("others.txt", "x y\n");
  Fails("evaluate --train train.txt --test indexed.csv", "name the columns");
  Fails("evaluate --train train.txt --test labelled.csv", "rows that are no link");
  Fails("evaluate --train train.txt --test others.txt", "names no user of train.txt");
  Fails("evaluate --links train.txt --holdout 0.01", "hides none");
  Fails("evaluate --links train.txt --holdout 1", "from 0.0001 to 0.9999");
  scratch_.Write("named.csv", "node1,node2\nann,bo\n");
  Fails("recommend --train named.csv", "name the columns");
  EXPECT_THAT(Succeeds("list"), HasSubstr("(default 0.99)"));
}

TEST_F(Offline, ReproducesTheReferenceTableForThePapersSplit) {
  const std::string expected = SharedFile("data/twitter2015/expected.csv");
  if (expected.empty()) GTEST_SKIP() << "the folder shared is not there";
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "too slow under the sanitizers";
#endif
  std::vector<Row> due = ReadCsv(expected);
  for (Row& row : due) {
    if (row.at("predictor") == "pagerank") row["predictor"] += ":dead_ends=anyone";
  }
  std::string names;
  for (const Row& row : std::span(due).subspan(1)) names += "," + row.at("predictor");
  const std::vector<Row> rows = Table(absl::StrReplaceAll(
      "evaluate --train @train.txt --test @test.txt --communities @communities.tsv --fill "
      "--tie-order @tie-order.txt --predictors " +
          names.substr(1),
      {{"@", expected.substr(0, expected.size() - 12)}}));
  ASSERT_EQ(rows.size(), due.size());
  for (const Row& row : due) {
    const std::string& name = row.at("predictor");
    const Row found = Where(rows, "predictor", name).at(0);
    for (const auto& [column, cell] : row) {
      if (column == "predictor" || cell.empty()) continue;
      const bool by_chance = name == "random" || name == "implicit-mf";
      EXPECT_NEAR(Number(found, column), std::stod(cell),
                  by_chance && column != "precision" ? 0.035 : 0.002)
          << name << " " << column;
    }
  }
}

}  // namespace
}  // namespace linkloop
