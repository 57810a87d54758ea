#include "core/rerank/rerank.h"

#include <algorithm>

#include "core/graph/change.h"
#include "gtest/gtest.h"
#include "tests/support/plain_graph.h"

namespace linkloop {
namespace {

class Reranking : public testing::Test {
 protected:
  // A pool of 32 with tied scores, so that every share is exact, for user 0.
  void Draw(uint32_t seed) {
    std::mt19937 random(seed);
    PlainGraph plain;
    Change change;
    graph_ = Graph();
    Apply(plain.ChangeAtRandom(random, 33, 150, 0), graph_, change);
    labels_.clear();
    pool_.clear();
    for (UserId user = 0; user < 33; ++user) labels_.push_back(random() % 4);
    for (UserId user = 1; user < 33; ++user)
      pool_.push_back({user, 1.0 + static_cast<int>(random() % 12), 0});
    std::ranges::stable_sort(pool_, std::greater(), &Candidate::score);
  }

  std::vector<UserId> Fast(const RerankStrengths& strengths, uint32_t length) {
    std::vector<UserId> users;
    for (const Candidate& one : reranker_.Rerank(strengths, graph_, labels_, 0, pool_, length))
      users.push_back(one.user);
    return users;
  }

  uint32_t In(UserId user) const { return graph_.degrees(user).in; }

  std::vector<UserId> Plain(const RerankStrengths& strengths, uint32_t length) const {
    std::vector<UserId> list;
    const auto value = [&](const Candidate& one) {
      if (std::ranges::count(list, one.user) > 0) return -1e9;
      double sum = 1 + (labels_[one.user] != labels_[0] ? strengths.weak_ties : 0);
      for (const Candidate& other : pool_) {
        sum -= other.score > one.score ? (1 - strengths.long_tail) / 32 : 0;
        sum -= In(other.user) < In(one.user) ? strengths.long_tail / 32 : 0;
      }
      for (const UserId entry : list)
        sum -= labels_[entry] == labels_[one.user] ? strengths.diversity : 0;
      return sum;
    };
    while (list.size() < std::min<size_t>(length, pool_.size()))
      list.push_back(std::ranges::max(pool_, {}, value).user);
    return list;
  }

  Graph graph_;
  std::vector<Label> labels_;
  std::vector<Candidate> pool_;
  Reranker reranker_;
};

TEST_F(Reranking, FollowsItsFormula) {
  for (uint32_t seed = 0; seed < 125; ++seed) {
    Draw(seed);
    const auto strength = [&](uint32_t place) { return static_cast<int>(seed / place % 5) / 4.0; };
    const RerankStrengths strengths = {strength(1), strength(5), strength(25)};
    EXPECT_EQ(Fast(strengths, 1 + seed % 40), Plain(strengths, 1 + seed % 40)) << seed;
  }
}

TEST_F(Reranking, ChangesNothingAtZeroAndPutsItsGoalFirstAtOne) {
  Draw(1);
  std::vector<UserId> order;
  std::ranges::transform(pool_, std::back_inserter(order), &Candidate::user);
  EXPECT_EQ(Fast({}, 32), order);

  std::vector<UserId> expected = order;
  std::ranges::stable_sort(expected, {}, [&](UserId user) { return In(user); });
  EXPECT_EQ(Fast({.long_tail = 1}, 32), expected);

  expected = order;
  std::ranges::stable_partition(expected, [&](UserId user) { return labels_[user] != labels_[0]; });
  EXPECT_EQ(Fast({.weak_ties = 1}, 32), expected);

  std::set<Label> covered;
  for (const UserId user : Fast({.diversity = 1}, 4)) covered.insert(labels_[user]);
  EXPECT_EQ(covered.size(), 4);
}

}  // namespace
}  // namespace linkloop
