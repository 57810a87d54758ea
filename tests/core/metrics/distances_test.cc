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
  for (size_t lane = 0; lane < kLanes; ++lane)
    EXPECT_EQ(actual.SumsOf(lane), expected.SumsOf(lane)) << lane;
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
    ASSERT_EQ(fits ? table.reach().longest() : SearchFrom(graph, sources).longest(), last);
  }
}

TEST(Pivots, AgreeWithPlainSearchAsLinksComeAndGo) {
  std::mt19937 random(4);
  PlainGraph plain;
  Graph graph;
  Change change;
  Pivots pivots;
  UserSet changed;
  std::vector<Pivots::Row> copy;
  for (uint32_t step = 0; step < 80; ++step) {
    Batch batch = plain.ChangeAtRandom(random, step == 0 ? 150 : 2, step == 1 ? 400 : random() % 12,
                                       step % 20 == 19 ? 60 : random() % 7);
    batch.reoptimise = step % 25 == 0;
    Apply(std::move(batch), graph, change);
    changed.Reserve(graph.users());
    pivots.Update(graph, change, changed);
    Pivots::Row unreached{};
    unreached.fill(Pivots::kUnreached);
    copy.resize(graph.users(), unreached);
    changed.Drain([&](UserId user) { copy[user] = pivots.row(user); });
    for (UserId user = 0; user < graph.users(); ++user) {
      const std::vector<int> hops = plain.HopsFrom(user);
      Pivots::Row expected = unreached;
      for (size_t i = 0; i < pivots.users().size(); ++i) {
        if (hops[pivots.users()[i]] >= 0) expected[i] = hops[pivots.users()[i]];
      }
      ASSERT_EQ(copy[user], expected) << "step " << step << ", user " << user;
    }
  }
  EXPECT_EQ(pivots.users().size(), Pivots::kCount);
}

// The estimates on one graph, against the exact values.
class Estimates : public testing::Test {
 protected:
  // Each user links to a few others within their island, mostly to its first users.
  void AddIslands(uint32_t islands, uint32_t size) {
    std::mt19937 random(size);
    for (UserId user = 0; user < islands * size; ++user) {
      for (uint32_t links = random() % 4; links > 0; --links) {
        const UserId target = user / size * size + random() % (1 + random() % size);
        if (target != user) links_.insert({user, target});
      }
    }
    users_ = islands * size;
  }

  Readings Measure(uint32_t sources, uint64_t replicate) {
    if (graph_.users() == 0)
      Apply(plain_.Change(users_, {links_.begin(), links_.end()}), graph_, change_);
    Distances distances(sources, {.seed = 1, .replicate = replicate});
    distances.Update(graph_, change_);
    Readings readings;
    distances.Measure(graph_, readings);
    return readings;
  }

  // Returns the root mean square of the errors of reciprocal_distance over the stated ones.
  double ExpectWithin(double error) {
    constexpr int kTrials = 40;
    const Readings exact = Measure(kMaxUsers, 0);
    Readings squares;
    double standard_squares = 0;
    int outliers = 0;
    for (int replicate = 0; replicate < kTrials; ++replicate) {
      const Readings estimate = Measure(256, replicate);
      for (const char* name : {"reciprocal_distance", "reachable_share", "mean_distance"})
        squares[name] += std::pow(estimate.at(name) / exact.at(name) - 1, 2);
      const double off = estimate.at("reciprocal_distance") - exact.at("reciprocal_distance");
      const double stated = estimate.at("reciprocal_distance_se") + 1e-15;
      standard_squares += std::pow(off / stated, 2);
      outliers += std::abs(off) > 2 * stated ? 1 : 0;
    }
    for (const auto& [name, sum] : squares) EXPECT_LT(std::sqrt(sum / kTrials), error) << name;
    EXPECT_LE(outliers, kTrials / 10);
    return std::sqrt(standard_squares / kTrials);
  }

  uint32_t users_ = 0;
  std::set<Link> links_;
  PlainGraph plain_;
  Graph graph_;
  Change change_;
};

TEST_F(Estimates, AreCloseOnAGraphWithACoreAndStateTheirError) {
  AddIslands(1, 4000);
  EXPECT_NEAR(ExpectWithin(0.01), 0.9, 0.4);
}

TEST_F(Estimates, AreCloseWhereThereAreMoreCoresThanPivots) {
  AddIslands(40, 200);
  EXPECT_NEAR(ExpectWithin(0.01), 0.9, 0.4);
}

TEST_F(Estimates, AreExactOnAGraphInFragments) {
  AddIslands(600, 5);
  ExpectWithin(1e-12);
  EXPECT_EQ(Measure(256, 0).at("reciprocal_distance_se"), 0);
}

TEST_F(Estimates, DoNotMissAnAccountThatMentionsEveryone) {
  AddIslands(5000, 6);
  for (UserId user = 0; user < users_; ++user) links_.insert({users_, user});
  links_.insert({users_ + 1, users_});
  users_ += 2;
  ExpectWithin(0.01);
}

// Most users link to a sink. Some follow a small star, and a few the root of a wide tree.
TEST_F(Estimates, StateTheirErrorWhereOneRareUserReachesMost) {
  const auto add_user_linking_to = [&](UserId target) { links_.insert({users_++, target}); };
  const auto add_star = [&](uint32_t leaves) {
    const UserId centre = users_++;
    for (uint32_t leaf = 0; leaf < leaves; ++leaf) links_.insert({centre, users_++});
    return centre;
  };
  const UserId sink = add_star(0);
  const UserId star = add_star(50);
  const UserId root = add_star(0);
  for (int branch = 0; branch < 40; ++branch) links_.insert({root, add_star(40)});
  for (int user = 0; user < 20'000; ++user) add_user_linking_to(sink);
  for (int user = 0; user < 600; ++user) add_user_linking_to(star);
  for (int user = 0; user < 20; ++user) add_user_linking_to(root);
  ExpectWithin(0.015);
}

TEST(Covariates, KeepTheirTotalsAsLinksComeAndGo) {
  std::mt19937 random(7);
  PlainGraph plain;
  Graph graph;
  Change change;
  Covariates covariates;
  for (uint32_t step = 0; step < 40; ++step) {
    Apply(plain.ChangeAtRandom(random, 10, 25, step % 10 == 9 ? 80 : 3), graph, change);
    if (step < 3) continue;
    covariates.Update(graph, change);
    std::array<TermSums, 3> totals;
    for (UserId user = 0; user < graph.users(); ++user) {
      ASSERT_EQ(covariates.stratum(user) == kSinks, graph.out(user).empty());
      ASSERT_NEAR(covariates.terms(user).Means()[3], std::log1p(graph.out(user).size()), 1e-3);
      totals[covariates.stratum(user)].Add(covariates.terms(user), 1);
    }
    for (const Stratum stratum : {kCore, kPeriphery})
      ASSERT_EQ(covariates.total(stratum), totals[stratum]);
  }
}

}  // namespace
}  // namespace linkloop
