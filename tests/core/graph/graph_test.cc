#include "core/graph/graph.h"

#include "gtest/gtest.h"
#include "tests/support/plain_graph.h"

namespace linkloop {
namespace {

void ExpectSameUser(const Graph& graph, const PlainGraph& plain, UserId user) {
  for (const Side side : {kOut, kIn, kEitherWay}) {
    const Users users = graph.side(user, side);
    const std::set<UserId> expected = plain.Neighbours(user, side);
    ASSERT_EQ(std::set(users.begin(), users.end()), expected);
    ASSERT_EQ(users.size(), expected.size());
  }
  for (UserId other = 0; other < plain.users(); ++other) {
    ASSERT_EQ(graph.relation(user, other),
              (plain.links().contains({user, other}) ? kLinksTo : 0) |
                  (plain.links().contains({other, user}) ? kLinkedFrom : 0));
  }
}

TEST(Graph, MatchesASetOfLinksAsItGrowsAndEmpties) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    PlainGraph plain;
    Graph graph;
    Change change;
    for (uint32_t step = 0; step < 40; ++step) {
      const uint32_t removed = step % 20 == 19 ? 10'000 : random() % 30;
      Apply(plain.ChangeAtRandom(random, random() % 3, random() % 100, removed), graph, change);
      ASSERT_EQ(graph.links(), plain.links().size());
      for (UserId user = 0; user < plain.users(); ++user) {
        ASSERT_NO_FATAL_FAILURE(ExpectSameUser(graph, plain, user));
      }
    }
  }
}

TEST(Graph, TurnsALinkRoundInOneBatch) {
  PlainGraph plain;
  Graph graph;
  Change change;
  Apply(plain.Change(2, {{0, 1}}), graph, change);
  Apply(plain.Change(0, {{1, 0}}, {{0, 1}}), graph, change);
  EXPECT_EQ(graph.relation(0, 1), kLinkedFrom);
  EXPECT_EQ(graph.relation(1, 0), kLinksTo);
}

}  // namespace
}  // namespace linkloop
