// Each thing that a scenario can say, seen through the exports of a run on a random log.

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "sim/time.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using Pair = std::pair<std::string, std::string>;

std::set<Pair> Pairs(const std::vector<Row>& rows, const char* from = "source",
                     const char* to = "target") {
  std::set<Pair> pairs;
  for (const Row& row : rows) pairs.emplace(row.at(from), row.at(to));
  return pairs;
}

std::set<Pair> Entries(const std::vector<Row>& lists) { return Pairs(lists, "user", "candidate"); }

// Steps 1 to 9 are 100 seconds each, from second 100.
class Mechanisms : public testing::Test {
 protected:
  void Run(const std::string& scenario) {
    std::filesystem::remove_all(scratch_ / "run");
    rows_ = Simulate(scratch_, "run", events_,
                     "warmup: '100s' step: '100s' replicates: 1 keep_lists: true " + scenario);
  }

  // After the warm-up, the log only repeats one event.
  void StopTheLog() {
    for (TestEvent& event : events_) event.second /= 10;
    events_.push_back({"u0", "u1", 999});
  }

  Tables At(const std::string& arm, uint32_t step) const { return Exported(scratch_, arm, step); }

  double Value(const std::string& arm, uint32_t step, const std::string& column) const {
    return std::stod(Where(rows_, "arm", arm).at(step).at(column));
  }

  std::vector<Row> Trace(const std::string& arm) const {
    std::vector<Row> rows = Where(rows_, "arm", arm);
    for (Row& row : rows) row.erase("arm");
    return rows;
  }

  // The modelled links of one origin that this step made and left.
  std::vector<Row> Made(const std::string& arm, uint32_t step, const std::string& origin) const {
    return Where(Where(At(arm, step).graph, "origin", origin), "time",
                 FormatTime(step * 100 * kSecond));
  }

  Scratch scratch_;
  std::vector<TestEvent> events_ = RandomEvents(5, 300, 2000);
  std::vector<Row> rows_;
};

TEST_F(Mechanisms, NeutralValuesChangeNothing) {
  Run(R"pb(arm { predictor: "random" }
           arm {
             name: "zero"
             predictor: "random"
             long_tail: 0
             weak_ties: 0
             diversity: 0
             rerank_depth: 9
             exposure_cap: 100000
             popular_bias: 0
             window {
               from: "50%"
               change { treated: 1 }
             }
           }
           arm { name: "some" predictor: "random" long_tail: 0.5 })pb");
  EXPECT_EQ(Trace("zero"), Trace("random"));
  EXPECT_LT(Value("some", 9, "in_degree_gini"), Value("random", 9, "in_degree_gini"));
}

TEST_F(Mechanisms, AnArmThatAddsNothingIsTheControlWhateverItsOptions) {
  std::string everyone;
  for (int user = 0; user < 400; ++user) absl::StrAppend(&everyone, "u", user, "\n");
  scratch_.Write("all.txt", everyone);
  Run("arm { name: 'idle' predictor: 'random' audience: all accept: 1 barred_file: 'all.txt' }");
  for (uint32_t step = 0; step <= 9; ++step) {
    EXPECT_EQ(Value("idle", step, "modularity"), Value("control", step, "modularity"));
  }
}

TEST_F(Mechanisms, WeakTiesChooseFromThePredictorsBestByTheLastStepsCommunities) {
  Run(R"pb(arm { name: "pool" predictor: "adamic-adar" top_k: 12 }
           arm { name: "weak" predictor: "adamic-adar" top_k: 3 rerank_depth: 4 weak_ties: 1 })pb");
  const std::set<Pair> labels = Pairs(At("weak", 0).communities, "user", "community");
  const std::map<std::string, std::string> community(labels.begin(), labels.end());
  std::vector<Row> pool = At("pool", 1).lists;
  std::ranges::stable_partition(pool, [&](const Row& row) {
    return community.at(row.at("user")) != community.at(row.at("candidate"));
  });
  Tallies places;
  std::erase_if(pool, [&](const Row& row) { return ++places[row.at("user")] > 3; });
  EXPECT_EQ(Entries(At("weak", 1).lists), Entries(pool));
  EXPECT_GT(pool.size(), 100);
}

TEST_F(Mechanisms, ABarredAccountIsNeverShownAndTheNextBestIs) {
  std::string most = "Accounts\n\nuser,reason\nnobody,spam\n";
  for (int user = 3; user < 290; ++user) absl::StrAppend(&most, "u", user, ",spam\n");
  scratch_.Write("most.csv", most);
  for (const std::string predictor : {"random", "popularity", "adamic-adar"}) {
    Run(absl::StrCat("arm { name: 'long' top_k: 12 predictor: '", predictor, "' }",
                     "arm { name: 'two' barred: 'u0, u1' predictor: '", predictor, "' }",
                     "arm { name: 'most' barred: 'u0' barred_file: 'most.csv' predictor: '",
                     predictor, "' }"));
    for (uint32_t step = 1; step <= 9; ++step) {
      const Tallies shown = CountBy(At("two", step).lists, "candidate");
      EXPECT_FALSE(shown.contains("u0") || shown.contains("u1"));
      for (const auto& [id, count] : CountBy(At("most", step).lists, "candidate")) {
        EXPECT_TRUE(id == "u1" || id == "u2" || std::stoi(id.substr(1)) >= 290) << id;
      }
    }
    std::vector<Row> rest = At("long", 1).lists;
    Tallies places;
    std::erase_if(rest, [&](const Row& row) {
      return row.at("candidate") == "u0" || row.at("candidate") == "u1" ||
             ++places[row.at("user")] > 10;
    });
    EXPECT_EQ(CountBy(At("two", 1).lists, "user"), CountBy(rest, "user"));
    if (predictor == "adamic-adar") {
      EXPECT_EQ(Entries(At("two", 1).lists), Entries(rest));
    }
  }
}

TEST_F(Mechanisms, NoAccountIsShownMoreOftenThanTheCap) {
  for (const std::string predictor : {"random", "popularity", "jaccard"}) {
    Run(absl::StrCat("arm { name: 'three' exposure_cap: 3 top_k: 2 predictor: '", predictor, "' }",
                     "arm { name: 'one' exposure_cap: 1 audience: all predictor: '", predictor,
                     "' }"));
    for (const uint32_t step : {1, 5, 9}) {
      int most = 0;
      for (const auto& [account, lists] : CountBy(At("three", step).lists, "candidate"))
        most = std::max(most, lists);
      EXPECT_EQ(most, 3);
      const Tallies shown = CountBy(At("one", step).lists, "candidate");
      EXPECT_EQ(shown.size(), Value("one", step, "shown"));
      if (predictor == "jaccard") continue;
      EXPECT_EQ(Value("three", step, "shown"), 2 * Value("three", step, "audience"));
      const double linked =
          1 - (predictor == "random" ? 0 : Value("one", step - 1, "unlinked_share"));
      EXPECT_EQ(shown.size(), std::lround(linked * Value("one", step - 1, "users")));
    }
  }
}

TEST_F(Mechanisms, ADeclinedCandidateStaysOffForTheCooldownAndNoLonger) {
  StopTheLog();
  Run("arm { predictor: 'popularity' } audience: all top_k: 2 accept: 0 cooldown: '250s'");
  const auto shown_to_u9 = [&](uint32_t step) {
    return Entries(Where(At("popularity", step).lists, "user", "u9"));
  };
  std::set<Pair> all;
  for (uint32_t step = 1; step <= 3; ++step) all.merge(shown_to_u9(step));
  EXPECT_EQ(all.size(), 6);
  EXPECT_EQ(shown_to_u9(4), shown_to_u9(1));

  // An accepted link that lapses was not declined.
  events_.clear();
  for (int64_t second = 90; second < 1000; second += 50)
    events_.insert(events_.end(), {{"a", "b", second}, {"b", "c", second}});
  Run("arm { predictor: 'popularity' } acceptance: outright cooldown: '1d' link_lifetime: '60s'");
  EXPECT_EQ(Entries(At("popularity", 5).lists), (std::set<Pair>{{"a", "c"}}));
}

TEST_F(Mechanisms, WithoutFeedbackListsAreThoseOfTheOrganicNetworkLessWhatWasAccepted) {
  Run(R"pb(accept: 0.3
           link_lifetime: "450s"
           arm { predictor: "adamic-adar" weak_ties: 0.2 name: "real" }
           arm { predictor: "adamic-adar" weak_ties: 0.2 name: "off" placebo: no_feedback }
           arm { predictor: "adamic-adar" name: "plain off" placebo: no_feedback }
           arm { predictor: "adamic-adar" name: "idle" accept: 0 top_k: 100 })pb");
  EXPECT_EQ(At("off", 1).lists, At("real", 1).lists);
  EXPECT_EQ(Trace("off")[1], Trace("real")[1]);
  EXPECT_NE(At("off", 2).lists, At("real", 2).lists);
  for (const uint32_t step : {2, 6}) {
    const std::set<Pair> links = Pairs(At("plain off", step - 1).graph);
    std::vector<Row> expected = At("idle", step).lists;
    Tallies places;
    std::erase_if(expected, [&](const Row& row) {
      const auto& [user, candidate] = std::tie(row.at("user"), row.at("candidate"));
      return links.contains({user, candidate}) || links.contains({candidate, user}) ||
             ++places[user] > 10;
    });
    EXPECT_EQ(Entries(At("plain off", step).lists), Entries(expected));
  }
}

TEST_F(Mechanisms, ShufflingKeepsDegreesAndRemovesPlacement) {
  StopTheLog();
  Run("arm { predictor: 'jaccard' name: 'shuffled' placebo: shuffled } arm { predictor: 'jaccard' "
      "} audience: all accept: 0.3");
  for (const char* column : {"links", "in_degree_gini", "out_degree_gini", "degree_gini"}) {
    EXPECT_EQ(Value("shuffled", 1, column), Value("jaccard", 1, column));
  }
  for (const uint32_t step : {1, 8}) {
    const std::vector<Row> accepted = Where(At("shuffled", step).lists, "accepted", "1");
    const std::vector<Row> dealt = Made("shuffled", step, "recommended");
    EXPECT_EQ(CountBy(dealt, "source"), CountBy(accepted, "user"));
    EXPECT_EQ(CountBy(dealt, "target"), CountBy(accepted, "candidate"));
    const std::set<Pair> before = Pairs(At("shuffled", step - 1).graph);
    const std::set<Pair> chosen = Entries(accepted);
    double in_place = 0;
    for (const auto& [source, target] : Pairs(dealt)) {
      EXPECT_FALSE(source == target || before.contains({source, target}) ||
                   before.contains({target, source}));
      in_place += chosen.contains({source, target}) ? 1 : 0;
    }
    Tallies out = CountBy(dealt, "source");
    Tallies in = CountBy(dealt, "target");
    double by_chance = 0;
    for (const auto& [source, target] : chosen)
      by_chance += out[source] * in[target] / static_cast<double>(dealt.size());
    // The pairs that are no candidates push the others above their bare chance.
    EXPECT_LT(in_place, 3 * by_chance);
    EXPECT_LT(in_place, dealt.size() / 10);
  }
}

TEST_F(Mechanisms, RewiringKeepsEveryOutDegree) {
  StopTheLog();
  events_.back() = {"x", "y", 999};
  Run("arm { predictor: 'popularity' } audience: all accept: 0.5 rewire: 1 reciprocate: 0.5");
  for (const uint32_t step : {1, 4, 8}) {
    EXPECT_EQ(CountBy(At("popularity", step).graph, "source"),
              CountBy(At("control", 0).graph, "source"));
    EXPECT_EQ(Value("popularity", step, "dropped_links"),
              Value("popularity", step, "recommended_links"));
  }
  EXPECT_GT(Value("popularity", 8, "recommended_share"), 0.5);
}

TEST_F(Mechanisms, ADroppedLinkReturnsWithItsNextEventUnderAnyLifetime) {
  events_ = RandomEvents(2, 30, 1500);
  for (const int lifetime : {40, 150, 5000}) {
    Run(absl::StrCat(
        "arm { predictor: 'random' } accept: 0.6 rewire: 0.7 reciprocate: 0.3 link_lifetime: '",
        lifetime, "s'"));
    for (uint32_t step = 1; step <= 9; ++step) {
      const std::vector<Row> graph = At("random", step).graph;
      const std::set<Pair> organic = Pairs(Where(graph, "origin", "organic"));
      const std::set<Pair> control = Pairs(At("control", step).graph);
      EXPECT_EQ(Pairs(graph).size(), Value("random", step, "links"));
      EXPECT_EQ(graph.size() - organic.size(), Value("random", step, "recommended_links"));
      EXPECT_EQ(control.size() - organic.size(), Value("random", step, "dropped_links"));
      EXPECT_TRUE(std::ranges::includes(control, organic));
      for (const auto& [source, target, second] : events_) {
        const bool fresh = second / 100 == step && control.contains({source, target});
        EXPECT_TRUE(!fresh || organic.contains({source, target}));
      }
    }
    EXPECT_EQ(Value("random", 5, "dropped_links") > 0, lifetime > 100);
  }
}

TEST_F(Mechanisms, AnAcceptedLinkIsReturnedAtItsRate) {
  StopTheLog();
  Run("arm { predictor: 'random' sweep: 'reciprocate=0.3,1' } audience: all accept: 0.8");
  const std::set<Pair> links = Pairs(At("random reciprocate=1", 1).graph);
  for (const auto& [source, target] : Pairs(Made("random reciprocate=1", 1, "recommended"))) {
    EXPECT_TRUE(links.contains({target, source}));
  }
  const std::string arm = "random reciprocate=0.3";
  EXPECT_EQ(Made(arm, 1, "reciprocated").size(), Value(arm, 1, "reciprocated"));
  EXPECT_NEAR(Value(arm, 1, "reciprocated") / Value(arm, 1, "accepted"), 0.3, 0.05);
}

TEST_F(Mechanisms, AnOnwardLinkIsMediatedIfItsPathWasRecommended) {
  // a -> b is recommended in step 1, through m. From b, the one way on is to c.
  events_ = {{"m", "a", 0}, {"m", "b", 0}, {"b", "c", 0}, {"x", "y", 0}, {"y", "z", 0}};
  for (int64_t second = 50; second < 1000; second += 100)
    events_.insert(events_.end(), {{"a", "end", second}, {"x", "y", second}});
  Run(R"pb(arm {
             name: "once"
             predictor: "common-neighbors"
             window { until: "1s" state: on }
           }
           acceptance: outright
           barred: "c,z,end,a"
           onward: 1)pb");
  EXPECT_EQ(Pairs(Where(At("once", 9).graph, "origin", "mediated")), (std::set<Pair>{{"a", "c"}}));
  for (const char* arm : {"control", "once"}) {
    EXPECT_EQ(Pairs(Made(arm, 1, "onward")).count({"x", "z"}), 1);
  }
  EXPECT_FALSE(Pairs(At("control", 9).graph).contains({"a", "c"}));
}

TEST_F(Mechanisms, WindowsSwitchAndReplaceThePolicy) {
  Run(R"pb(arm { predictor: "popularity" }
           arm {
             name: "paused"
             predictor: "popularity"
             window { from: "200s" until: "400s" state: off }
           }
           arm {
             name: "late"
             predictor: "popularity"
             window { from: "300s" state: on }
           }
           arm {
             name: "replaced"
             predictor: "none"
             window {
               from: "300s"
               change { predictor: "popularity" }
             }
           })pb");
  for (uint32_t step = 1; step <= 6; ++step) {
    EXPECT_EQ(Value("paused", step, "shown") == 0, step == 3 || step == 4);
    EXPECT_EQ(Trace("paused")[step] == Trace("popularity")[step], step < 3);
    EXPECT_EQ(Trace("late")[step] == Trace("control")[step], step < 4);
  }
  EXPECT_EQ(Trace("replaced"), Trace("late"));
}

TEST_F(Mechanisms, SubsetsAreMeasuredInEveryArm) {
  Run("arm { predictor: 'random' sweep: 'treated=0.2,0.6' } audience: all accept: 0.3 cohort: true "
      "link_lifetime: '500s'");
  const std::string arm = "random treated=0.6";
  const Tallies treated = CountBy(At(arm, 9).lists, "user");
  const Tallies cohort = CountBy(At(arm, 0).communities, "user");
  EXPECT_NEAR(static_cast<double>(treated.size()) / Value(arm, 8, "users"), 0.6, 0.09);
  EXPECT_TRUE(std::ranges::includes(treated, CountBy(At("random treated=0.2", 9).lists, "user")));
  for (const std::string& measured : {std::string("control"), arm}) {
    const Tables tables = At(measured, 8);
    Tallies in = CountBy(tables.graph, "target");
    std::map<std::string, std::vector<double>> degrees;
    for (const auto& [user, one] : CountBy(tables.communities, "user")) {
      degrees[treated.contains(user) ? "treated@0.6" : "untreated@0.6"].push_back(in[user]);
      if (cohort.contains(user)) degrees["cohort"].push_back(in[user]);
    }
    for (const auto& [subset, values] : degrees) {
      double sum = 0;
      double gaps = 0;
      for (const double a : values) {
        sum += a;
        for (const double b : values) gaps += std::abs(a - b) / 2;
      }
      const auto users = static_cast<double>(values.size());
      EXPECT_NEAR(Value(measured, 8, "mean_in_degree:" + subset), sum / users, 1e-9);
      EXPECT_NEAR(Value(measured, 8, "in_degree_gini:" + subset), gaps / (users - 1) / sum, 1e-9);
    }
  }
  const Tallies summarised =
      CountBy(Where(ReadCsv(scratch_ / "run/summary.csv"), "arm", arm), "metric");
  EXPECT_TRUE(summarised.contains("top1_share:untreated@0.6") &&
              !summarised.contains("top1_share:untreated@0.2"));
}

TEST_F(Mechanisms, BeyondTheLogUsersAreAsActiveAsTheyWere) {
  // "always" acts in each of the nine whole steps, "half" in five, and "never" in none.
  events_ = {{"half", "never", 0}};
  for (int64_t step = 0; step < 10; ++step) {
    for (int user = 0; user < 40; ++user) {
      events_.push_back({absl::StrCat(user < 10 ? "always" : "half", user), "never",
                         100 * (user < 10 ? step : step / 2 * 2) + 99});
    }
  }
  Run("arm { predictor: 'random' } top_k: 1 link_lifetime: '300s' horizon: '4000s'");
  ASSERT_EQ(Trace("random").size(), 50);
  double audiences = 0;
  for (uint32_t step = 10; step < 50; ++step) {
    const Tallies served = CountBy(At("random", step).lists, "user");
    EXPECT_TRUE(served.contains("always3") && !served.contains("never"));
    audiences += Value("random", step, "audience");
    EXPECT_EQ(Value("control", step, "links"), 40);
  }
  EXPECT_NEAR(audiences / 40, 10 + (30 * 5 + 1) / 9.0, 1.5);
  EXPECT_GT(Value("random", 49, "recommended_links"), 0);
}

TEST_F(Mechanisms, TheHitRateIsTheShareOfEntriesThatTheLogMakesBeforeTheNextRound) {
  Run("arm { predictor: 'popularity' } every: '200s' accept: 0.2 horizon: '400s'");
  double shown = 0;
  double hits = 0;
  for (uint32_t step = 1; step <= 7; step += 2) {  // The log ends halfway through the next round.
    std::set<Pair> entries = Entries(At("popularity", step).lists);
    shown += static_cast<double>(entries.size());
    for (const auto& [source, target, second] : events_) {
      if (second / 100 == step || second / 100 == step + 1)
        hits += static_cast<double>(entries.erase({source, target}));
    }
  }
  EXPECT_GT(hits, 20);
  EXPECT_DOUBLE_EQ(Value("popularity", 13, "hit_rate"), hits / shown);
}

TEST_F(Mechanisms, TheFillRateIsTheShareOfListPlacesThatHeldAnEntry) {
  Run("arm { predictor: 'jaccard' } top_k: 30");
  double shown = 0;
  double places = 0;
  for (uint32_t step = 1; step <= 9; ++step) {
    shown += static_cast<double>(At("jaccard", step).lists.size());
    places += 30 * Value("jaccard", step, "audience");
    EXPECT_DOUBLE_EQ(Value("jaccard", step, "fill_rate"), shown / places);
  }
  EXPECT_LT(shown / places, 0.9);
}

TEST_F(Mechanisms, GroupMeasuresFollowTheirDefinitions) {
  const auto group_of = [](const std::string& id) {
    return std::string("ab-").substr(std::stoi(id.substr(1)) % 3, 1);
  };
  std::string table;
  for (int user = 0; user < 400; ++user) {
    if (user % 3 < 2)
      absl::StrAppend(&table, "u", user, ",", group_of(absl::StrCat("u", user)), "\n");
  }
  scratch_.Write("groups.csv", table);
  Run("arm { predictor: 'popularity' } accept: 0.3 rewire: 0.5 link_lifetime: '500s'");
  Tallies counts;
  for (uint32_t step = 1; step <= 9; ++step) {
    for (const Row& row : At("popularity", step).lists) {
      for (const std::string& key :
           {"shown " + group_of(row.at("candidate")), std::string("shown")})
        ++counts[key];
    }
  }
  const Tables last = At("popularity", 9);
  for (const auto& [source, target] : Pairs(last.graph))
    ++counts[group_of(source) + group_of(target)];
  for (const Row& row : last.communities) ++counts[group_of(row.at("user"))];
  const auto share = [&](const char* pair) {
    return counts[pair] /
           static_cast<double>(counts["aa"] + counts["ab"] + counts["ba"] + counts["bb"]);
  };
  const auto value = [&](const char* column) { return Value("popularity", 9, column); };
  const double out_a = share("aa") + share("ab");
  const double in_a = share("aa") + share("ba");
  EXPECT_NEAR(value("group_modularity"),
              share("aa") + share("bb") - out_a * in_a - (1 - out_a) * (1 - in_a), 1e-12);
  EXPECT_NEAR(value("group_assortativity"),
              value("group_modularity") / (1 - out_a * in_a - (1 - out_a) * (1 - in_a)), 1e-12);
  EXPECT_NEAR(value("cross_group_share"), share("ab") + share("ba"), 1e-12);
  EXPECT_NEAR(value("user_share:b"), counts["b"] / value("users"), 1e-12);
  EXPECT_NEAR(value("in_link_share:b"),
              (counts["ab"] + counts["bb"] + counts["-b"]) / value("links"), 1e-12);
  EXPECT_NEAR(value("exposure_share:b"), 1.0 * counts["shown b"] / counts["shown"], 1e-12);
  const std::vector<Row> mixing = Where(ReadCsv(scratch_ / "run/mixing.csv"), "arm", "popularity");
  EXPECT_EQ(mixing.size(), 4);
  for (const Row& cell : mixing) {
    EXPECT_EQ(std::stoi(cell.at("links")),
              counts[cell.at("source_group") + cell.at("target_group")]);
  }
}

}  // namespace
}  // namespace linkloop
