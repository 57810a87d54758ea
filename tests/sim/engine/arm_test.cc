// An arm's links, as exported, against a plain replay of the log and of what was accepted.

#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "sim/time.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

constexpr int64_t kWarmup = 100;
constexpr int64_t kStep = 50;

using Pair = std::pair<std::string, std::string>;

std::vector<Row> RunArms(const Scratch& scratch, const std::vector<TestEvent>& events,
                         const std::string& more) {
  return Simulate(scratch, "run", events,
                  absl::StrCat("warmup: '", kWarmup, "s' step: '", kStep,
                               "s' replicates: 1 keep_lists: true ", more));
}

class PlainArm {
 public:
  void Accept(const Pair& pair, int64_t second) {
    EXPECT_TRUE(links_.emplace(pair, State{"recommended", second, second}).second);
  }

  void Replay(const TestEvent& event) {
    State& link = links_[{event.source, event.target}];
    accelerated_ += link.origin == "recommended" ? 1 : 0;
    link = {"organic", link.origin == "organic" ? link.made : event.second, event.second};
  }

  void Lapse(int64_t lifetime, int64_t end) {
    std::erase_if(links_, [&](const auto& link) { return link.second.touched + lifetime < end; });
  }

  void ExpectToMatch(const Row& trace, const std::vector<Row>& graph) const {
    std::set<Row> expected;
    int recommended = 0;
    for (const auto& [pair, link] : links_) {
      expected.insert({{"source", pair.first},
                       {"target", pair.second},
                       {"origin", link.origin},
                       {"time", FormatTime(link.made * kSecond)}});
      recommended += link.origin == "recommended" ? 1 : 0;
    }
    EXPECT_EQ(std::set(graph.begin(), graph.end()), expected);
    EXPECT_EQ(trace.at("links"), absl::StrCat(links_.size()));
    EXPECT_EQ(trace.at("recommended_links"), absl::StrCat(recommended));
    EXPECT_EQ(trace.at("accelerated"), absl::StrCat(accelerated_));
  }

 private:
  struct State {
    std::string origin;
    int64_t made = 0;
    int64_t touched = 0;
  };
  std::map<Pair, State> links_;
  int accelerated_ = 0;
};

double Modularity(const Tables& tables) {
  std::map<std::string, std::string> community;
  for (const Row& row : tables.communities) community[row.at("user")] = row.at("community");
  std::map<std::string, std::pair<double, double>> shares;
  const double link = 1.0 / static_cast<double>(tables.graph.size());
  double modularity = 0;
  for (const Row& row : tables.graph) {
    shares[community.at(row.at("source"))].first += link;
    shares[community.at(row.at("target"))].second += link;
    modularity += community.at(row.at("source")) == community.at(row.at("target")) ? link : 0;
  }
  for (const auto& [label, share] : shares) modularity -= share.first * share.second;
  return modularity;
}

TEST(Arm, LinksFollowTheFivePhasesUnderAnyLifetime) {
  for (const int64_t lifetime : {20, 50, 70, 150, 5000}) {
    SCOPED_TRACE(lifetime);
    const Scratch scratch;
    const std::vector<TestEvent> events = RandomEvents(lifetime, 40, 1500);
    const std::vector<Row> rows =
        RunArms(scratch, events,
                absl::StrCat("arm { predictor: 'popularity' } accept: 0.4 link_lifetime: '",
                             lifetime, "s'"));
    PlainArm arm;
    auto event = events.begin();
    for (uint32_t step = 0; step < rows.size() / 2; ++step) {
      const int64_t end = kWarmup + step * kStep;
      const Tables tables = Exported(scratch, "popularity", step);
      for (const Row& shown : tables.lists) {
        if (shown.at("accepted") == "1")
          arm.Accept({shown.at("user"), shown.at("candidate")}, end - kStep);
      }
      for (; event != events.end() && event->second < end; ++event) arm.Replay(*event);
      arm.Lapse(lifetime, end);
      const Row& row = rows[rows.size() / 2 + step];
      arm.ExpectToMatch(row, tables.graph);
      EXPECT_EQ(row.at("shown"), absl::StrCat(tables.lists.size()));
      if (tables.graph.empty()) continue;
      EXPECT_NEAR(std::stod(row.at("modularity")), Modularity(tables), 1e-9);
    }
    EXPECT_NE(rows.back().at("accelerated"), "0");
  }
}

TEST(Arm, TheAudienceIsTheSourcesOfTheTimeSinceTheLastRound) {
  for (const int64_t every : {kStep, 3 * kStep}) {
    const Scratch scratch;
    const std::vector<TestEvent> events = RandomEvents(1, 300, 900);
    RunArms(scratch, events, absl::StrCat("arm { predictor: 'random' } every: '", every, "s'"));
    for (uint32_t step = 1; step <= 18; ++step) {
      const int64_t start = kWarmup + (step - 1) * kStep;
      std::set<std::string> expected;
      for (const auto& [source, target, second] : events) {
        if ((start - kWarmup) % every == 0 && second >= start - every && second < start)
          expected.insert(source);
      }
      std::set<std::string> served;
      for (const Row& shown : Exported(scratch, "random", step).lists)
        served.insert(shown.at("user"));
      EXPECT_EQ(served, expected) << step;
    }
  }
}

TEST(Arm, AcceptsByRankWithTheSameDrawsInEveryArm) {
  const Scratch scratch;
  const std::vector<Row> rows = RunArms(scratch, RandomEvents(2, 4000, 6000),
                                        "arm { predictor: 'random' } arm { predictor: 'popularity' "
                                        "} audience: all accept: 0.6 top_k: 3");
  EXPECT_EQ(rows.back().at("audience"), rows[rows.size() - 2].at("users"));
  const std::vector<Row> random = Exported(scratch, "random", 18).lists;
  const std::vector<Row> popular = Exported(scratch, "popularity", 18).lists;
  ASSERT_EQ(random.size(), popular.size());
  const double users = std::stod(rows.back().at("audience"));
  std::map<int, double> rates;
  for (size_t i = 0; i < random.size(); ++i) {
    ASSERT_EQ(random[i].at("accepted"), popular[i].at("accepted"));
    rates[std::stoi(random[i].at("rank"))] += std::stod(random[i].at("accepted")) / users;
  }
  ASSERT_EQ(rates.size(), 3);
  for (const auto& [rank, rate] : rates)
    EXPECT_NEAR(rate, 0.6 / std::log2(rank + 1), 2 / std::sqrt(users));
}

TEST(Arm, ABudgetIsMetOrItsShortfallRecorded) {
  const Scratch scratch;
  int short_rounds = 0;
  for (const Row& row :
       RunArms(scratch, RandomEvents(3, 100, 800), "arm { predictor: 'jaccard' } budget: 25")) {
    if (row.at("arm") == "control" || row.at("step") == "0") continue;
    const int accepted = std::stoi(row.at("accepted"));
    EXPECT_EQ(accepted, std::min(25, std::stoi(row.at("shown"))));
    EXPECT_EQ(std::stoi(row.at("shortfall")), 25 - accepted);
    short_rounds += accepted < 25 ? 1 : 0;
  }
  EXPECT_EQ(short_rounds, 2);  // Those after the log's silent stretch.
}

TEST(Arm, ADoseIsABudgetThatFollowsTheAudience) {
  const Scratch scratch;
  const std::vector<Row> rows =
      RunArms(scratch, RandomEvents(3, 100, 800),
              "dose: 0.3 arm { predictor: 'random' } arm { predictor: 'jaccard' top_k: 1 } "
              "arm { name: 'own' predictor: 'random' budget: 4 }");
  const auto value = [&](const char* arm, size_t step, const char* column) {
    return std::stod(Where(rows, "arm", arm).at(step).at(column));
  };
  for (size_t step = 1; step < rows.size() / 4; ++step) {
    const double accepted = value("random", step, "accepted");
    EXPECT_LT(std::abs(accepted - 0.3 * value("random", step, "audience")), 1);
    EXPECT_EQ(
        value("jaccard top_k=1", step, "accepted") + value("jaccard top_k=1", step, "shortfall"),
        accepted);
    EXPECT_EQ(value("own", step, "accepted") + value("own", step, "shortfall"), 4);
  }
}

TEST(Arm, ABudgetTakesTheLeastReluctant) {
  const std::vector<TestEvent> events = RandomEvents(4, 100, 1500);
  const Scratch free;
  const std::vector<Row> rows = RunArms(free, events, "arm { predictor: 'random' } accept: 0.2");
  const Scratch budgeted;
  RunArms(budgeted, events,
          "arm { predictor: 'random' } budget: " + rows[rows.size() / 2 + 1].at("accepted"));
  EXPECT_EQ(Exported(budgeted, "random", 1).lists, Exported(free, "random", 1).lists);
}

}  // namespace
}  // namespace linkloop
