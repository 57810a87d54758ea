#include "core/metrics/distances.h"

#include <cmath>

#include "core/metrics/distance/hop_table.h"
#include "core/metrics/distance/search.h"
#include "gtest/gtest.h"
#include "tests/support/plain_graph.h"

namespace linkloop {
namespace {

Reach PlainReach(const PlainGraph& plain, Users sources) {
  std::vector<LaneCounts> counts(plain.users());
  for (size_t lane = 0; lane < sources.size(); ++lane) {
    for (const int hops : plain.HopsFrom(sources[lane])) ++counts[std::max(hops, 0)][lane];
  }
  Reach reach;
  for (uint32_t hops = 1; hops < plain.users(); ++hops) reach.Add(hops, counts[hops]);
  return reach;
}

void ExpectSame(const Reach& actual, const Reach& expected) {
  EXPECT_EQ(actual.reciprocal, expected.reciprocal);
  EXPECT_EQ(actual.pairs, expected.pairs);
  EXPECT_EQ(actual.hops, expected.hops);
  EXPECT_EQ(actual.depth, expected.depth);
}

// The tracker repairs only small batches. The table must be right for any.
TEST(HopTable, AgreesWithPlainSearchOnEveryInstructionSet) {
  uint32_t seed = 0;
  ForEachInstructionSet([&] {
    SCOPED_TRACE(++seed);
    std::mt19937 random(seed);
    PlainGraph plain;
    Graph graph;
    Change change;
    HopTable table;
    std::vector<UserId> sources;
    for (uint32_t step = 0; step < 40; ++step) {
      const uint32_t arrivals = step == 0 ? 230 : 6;
      const uint32_t removed = random() % (step % 10 == 9 ? 300 : 20);
      Apply(plain.ChangeAtRandom(random, arrivals, random() % 120, removed), graph, change);
      for (UserId user = graph.users() - arrivals; user < graph.users(); ++user) {
        (sources.size() < kLanes ? sources.emplace_back() : sources[random() % kLanes]) = user;
      }
      const Reach expected = PlainReach(plain, sources);
      ASSERT_TRUE(table.Repair(graph, change.batch(), sources));
      ExpectSame(table.reach(), expected);
      ExpectSame(SearchFrom(graph, sources), expected);
    }
  });
}

TEST(HopTable, GivesUpExactlyWhenADistanceDoesNotFit) {
  PlainGraph plain;
  Graph graph;
  Change change;
  HopTable table;
  const std::vector<UserId> sources = {0};
  Apply(plain.Change(1, {}), graph, change);
  for (UserId last = 1; last <= HopTable::kLongest + 1; ++last) {
    Apply(plain.Change(1, {{last - 1, last}}), graph, change);
    const bool fits = table.Repair(graph, change.batch(), sources);
    ASSERT_EQ(fits, last <= HopTable::kLongest);
    ASSERT_EQ(fits ? table.reach().depth : SearchFrom(graph, sources).depth, last);
  }
}

TEST(Distances, ClaimNoCertaintyWhenTheSampleMissesEveryLink) {
  PlainGraph plain;
  Graph graph;
  Change change;
  Apply(plain.Change(5000, {{0, 1}, {0, 2}}), graph, change);
  Distances distances(10, {});
  distances.Update(graph, change);
  Readings readings;
  distances.Measure(graph, readings);
  EXPECT_EQ(readings.at("reciprocal_distance"), 0);
  EXPECT_GT(readings.at("reciprocal_distance_se"), 2.0 / 5000 / 4999);
}

TEST(Distances, AreUnbiasedAndTheirErrorMatchesTheirSpread) {
  std::mt19937 random(1);
  PlainGraph plain;
  Graph graph;
  Change change;
  Apply(plain.ChangeAtRandom(random, 400, 900, 0), graph, change);
  const auto measure = [&](uint32_t sources, uint64_t replicate) {
    Distances distances(sources, {.seed = 1, .replicate = replicate});
    distances.Update(graph, change);
    Readings readings;
    distances.Measure(graph, readings);
    return std::pair(readings.at("reciprocal_distance"), readings.at("reciprocal_distance_se"));
  };
  const auto [exact, no_error] = measure(kMaxUsers, 0);
  EXPECT_EQ(no_error, 0);
  constexpr int kTrials = 400;
  double sum = 0;
  double squares = 0;
  for (int replicate = 0; replicate < kTrials; ++replicate) {
    const auto [estimate, error] = measure(150, replicate);
    sum += (estimate - exact) / error;
    squares += std::pow((estimate - exact) / error, 2);
  }
  EXPECT_NEAR(sum / kTrials, 0, 0.2);
  EXPECT_NEAR(squares / kTrials, 1, 0.25);
}

}  // namespace
}  // namespace linkloop
