// Every tracker against its definition, after every batch.

#include "core/metrics/network.h"

#include <algorithm>

#include "gtest/gtest.h"
#include "tests/support/plain_graph.h"

namespace linkloop {
namespace {

constexpr Chance kChance = {.seed = 3, .replicate = 1};

class Twins {
 public:
  explicit Twins(uint32_t sources = 256) : network_(sources, kChance) {}

  PlainGraph& plain() { return plain_; }

  // Takes a batch that plain() has just made.
  Readings Check(Batch batch, bool reoptimise = false) {
    batch.reoptimise = reoptimise;
    network_.Apply(std::move(batch));
    const Readings expected = plain_.Measure(network_.communities().labels());
    Readings actual = network_.Measure();
    EXPECT_EQ(actual.size(), expected.size());
    // Graphs this small are searched from everyone, whatever the number of sources.
    for (const auto& [name, value] : expected) {
      EXPECT_NEAR(actual.at(name), value, 1e-11 * std::max(1.0, value)) << name;
    }
    return actual;
  }

 private:
  PlainGraph plain_;
  Network network_;
};

TEST(Network, FollowsRandomBatchesOfEverySize) {
  for (uint32_t seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Twins twins(seed % 3 == 0 ? 256 : 2 + seed);
    for (uint32_t step = 0; step < 50; ++step) {
      const uint32_t scale = std::array{2, 6, 60}.at(random() % 3);
      const uint32_t removed = step == 40 ? 10'000 : random() % scale;
      twins.Check(
          twins.plain().ChangeAtRandom(random, random() % 5, random() % (3 * scale), removed),
          random() % 6 == 0);
    }
  }
}

TEST(Network, FollowsSmallBatchesWithSeveralGroupsOfSources) {
  for (const uint32_t sources : {330U, kMaxUsers}) {
    std::mt19937 random(sources);
    Twins twins(sources);
    twins.Check(twins.plain().ChangeAtRandom(random, sources == 330 ? 280 : 1010, 1200, 0), true);
    for (uint32_t step = 0; step < 6; ++step) {
      twins.Check(twins.plain().ChangeAtRandom(random, 8, 20, 4));
    }
  }
}

TEST(Network, LeavesOutWhatIsUndefined) {
  Twins twins;
  EXPECT_EQ(twins.Check({}), (Readings{{"users", 0}, {"links", 0}, {"communities", 0}}));
  const Readings one_link = twins.Check(twins.plain().Change(2, {{0, 1}}), true);
  EXPECT_FALSE(one_link.contains("clustering"));
  EXPECT_EQ(one_link.at("reciprocal_distance"), 0.5);
  EXPECT_EQ(twins.Check({}), one_link);
  const Readings none = twins.Check(twins.plain().Change(0, {}, {{0, 1}}));
  EXPECT_FALSE(none.contains("modularity"));
  EXPECT_EQ(none.at("communities"), 2);
}

TEST(Network, Star) {
  Twins twins;
  std::vector<Link> spokes;
  for (UserId user = 1; user < 600; ++user) spokes.push_back({user, 0});
  const Readings star = twins.Check(twins.plain().Change(600, spokes));
  EXPECT_EQ(star.at("in_degree_gini"), 1);
  EXPECT_EQ(star.at("top1_share"), 1);
  EXPECT_EQ(star.at("communities"), 1);
  // So few links beside a hub are looked up one by one.
  EXPECT_EQ(twins.Check(twins.plain().Change(0, {{1, 2}})).at("clustering"), 1);
  twins.Check(twins.plain().Change(1, {{600, 0}, {600, 1}, {0, 600}, {0, 2}}));
  twins.Check(twins.plain().Change(0, {}, {{2, 0}, {600, 0}}));
}

TEST(Network, CompleteGraph) {
  Twins twins;
  std::vector<Link> links;
  for (UserId u = 0; u < 40; ++u) {
    for (UserId v = 0; v < 40; ++v) {
      if (u != v) links.push_back({u, v});
    }
  }
  const Readings complete = twins.Check(twins.plain().Change(40, links), true);
  EXPECT_EQ(complete.at("clustering"), 1);
  EXPECT_EQ(complete.at("degree_gini"), 0);
  EXPECT_EQ(complete.at("modularity"), 0);
  EXPECT_EQ(complete.at("diameter"), 1);
  twins.Check(twins.plain().Change(0, {}, {{3, 4}, {4, 3}, {3, 5}}));
}

TEST(Network, PathOfAThousandUsers) {
  Twins twins(1000);
  twins.Check(twins.plain().Change(1, {}));
  Readings path;
  for (UserId first = 0; first < 999; first += 37) {
    std::vector<Link> links;
    for (UserId user = first; user < first + 37; ++user) links.push_back({user, user + 1});
    path = twins.Check(twins.plain().Change(37, links));
  }
  EXPECT_EQ(path.at("diameter"), 999);
  EXPECT_DOUBLE_EQ(path.at("mean_distance"), 1001.0 / 3);
  const std::vector<Link> cuts = {{199, 200}, {399, 400}, {599, 600}, {799, 800}};
  EXPECT_EQ(twins.Check(twins.plain().Change(0, {}, cuts)).at("diameter"), 199);
  EXPECT_EQ(twins.Check(twins.plain().Change(0, {{5, 0}})).at("diameter"), 199);
  EXPECT_EQ(twins.Check(twins.plain().Change(0, {cuts[1]})).at("diameter"), 399);
}

}  // namespace
}  // namespace linkloop
