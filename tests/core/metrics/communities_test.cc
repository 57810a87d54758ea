// That the partition is good. That its modularity is exact is tested with the other trackers.

#include "core/metrics/communities.h"

#include "core/metrics/network.h"
#include "gtest/gtest.h"
#include "tests/support/plain_graph.h"

namespace linkloop {
namespace {

std::vector<Link> Clique(UserId first, UserId end, const PlainGraph& but_for = {}) {
  std::vector<Link> links;
  for (UserId u = first; u < end; ++u) {
    for (UserId v = first; v < end; ++v) {
      if (u != v && !but_for.links().contains({u, v})) links.push_back({u, v});
    }
  }
  return links;
}

Batch Reoptimising(Batch batch) {
  batch.reoptimise = true;
  return batch;
}

TEST(Communities, NewcomersJoinTheirContactsBetweenSearches) {
  PlainGraph plain;
  Network network(2, {});
  network.Apply(plain.Change(5, Clique(0, 5)));
  network.Apply(plain.Change(5, Clique(5, 10)));
  EXPECT_EQ(network.Measure().at("modularity"), 0.5);
  network.Apply(plain.Change(2, {{10, 1}, {11, 6}, {11, 7}, {11, 2}}));
  const std::vector<Label>& labels = network.communities().labels();
  EXPECT_EQ(labels[10], labels[0]);
  EXPECT_EQ(labels[11], labels[5]);
  EXPECT_NE(labels[0], labels[5]);
}

// The cliques are large enough that the search has no restart to fall back on.
TEST(Communities, ASearchMergesAndSplitsThemAndKeepsTheirLabels) {
  PlainGraph plain;
  Network network(2, {});
  for (const UserId first : {0, 100, 200}) {
    network.Apply(Reoptimising(plain.Change(100, Clique(first, first + 100))));
  }
  network.Apply(Reoptimising(plain.Change(250, Clique(300, 550))));
  const std::vector<Label> before = network.communities().labels();
  EXPECT_EQ(network.Measure().at("communities"), 4);

  const std::vector<Link> bridges = Clique(0, 200, plain);
  network.Apply(Reoptimising(plain.Change(0, bridges)));
  EXPECT_EQ(network.Measure().at("communities"), 3);
  network.Apply(Reoptimising(plain.Change(0, {}, {bridges.begin() + 50, bridges.end()})));
  EXPECT_EQ(network.Measure().at("communities"), 4);
  for (UserId user = 200; user < 550; ++user)
    EXPECT_EQ(network.communities().labels()[user], before[user]);
}

// No hub would leave its followers, and no follower their hub.
TEST(Communities, ASearchJoinsStarsThatAreEachACommunity) {
  constexpr UserId kStars = 2400;
  constexpr UserId kSize = 10;
  std::vector<Link> stars;
  std::vector<Link> pairs;
  for (UserId user = 0; user < kStars * kSize; ++user) {
    if (user % kSize != 0) stars.push_back({user, user / kSize * kSize});
    if (user % (2 * kSize) == 0) pairs.push_back({user, user + kSize});
  }
  PlainGraph plain;
  Network network(2, {});
  network.Apply(plain.Change(kStars * kSize, stars));
  network.Apply(Reoptimising(plain.Change(0, pairs)));
  EXPECT_EQ(network.Measure().at("communities"), kStars / 2);
}

// Cliques are joined in pairs, a link at a time, after stray links between all of them.
TEST(Communities, MergeBetweenSearchesButNotOverAStrayLink) {
  constexpr UserId kCliques = 40;
  constexpr UserId kSize = 14;
  PlainGraph plain;
  Network network(2, {});
  for (UserId first = 0; first < kCliques * kSize; first += kSize)
    network.Apply(Reoptimising(plain.Change(kSize, Clique(first, first + kSize))));
  std::vector<Label> cliques;
  std::vector<Label> pairs;
  std::vector<Link> strays;
  for (UserId user = 0; user < plain.users(); ++user) {
    cliques.push_back(user / kSize);
    pairs.push_back(user / (2 * kSize));
    if (user % kSize == 0) strays.push_back({user, (user + 6 * kSize) % plain.users()});
  }
  network.Apply(plain.Change(0, strays));
  for (UserId turn = 0; turn < 40; ++turn) {
    std::vector<Link> links;
    for (UserId first = 0; first < plain.users(); first += 2 * kSize)
      links.push_back({first + turn % kSize, first + kSize + (turn + turn / kSize) % kSize});
    network.Apply(plain.Change(0, links));
    EXPECT_GE(network.Measure().at("modularity"),
              0.99 * std::max(plain.Measure(cliques).at("modularity"),
                              plain.Measure(pairs).at("modularity")))
        << turn;
  }
  EXPECT_NEAR(network.Measure().at("modularity"), plain.Measure(pairs).at("modularity"), 1e-12);
}

TEST(Communities, StayAsGoodAsAPlantedPartitionThatGrows) {
  constexpr uint32_t kGroups = 12;
  std::mt19937 random(5);
  PlainGraph plain;
  Network network(2, {});
  std::vector<Label> planted;
  for (uint32_t step = 1; step <= 30; ++step) {
    while (planted.size() < size_t{step} * 5 * kGroups) planted.push_back(planted.size() % kGroups);
    std::set<Link> added;
    while (added.size() < 250) {
      Link link = {static_cast<UserId>(random() % planted.size()),
                   static_cast<UserId>(random() % planted.size())};
      if (random() % 5 != 0) link.target += planted[link.source] - planted[link.target];
      if (link.source != link.target && !plain.links().contains(link)) added.insert(link);
    }
    Batch batch = plain.Change(5 * kGroups, {added.begin(), added.end()});
    batch.reoptimise = step < 5 || step % 4 == 0;
    network.Apply(std::move(batch));
    EXPECT_GE(network.Measure().at("modularity"), 0.98 * plain.Measure(planted).at("modularity"))
        << step;
  }
}

TEST(Communities, ListEveryoneWhoseLabelChanged) {
  std::mt19937 random(2);
  PlainGraph plain;
  Network network(2, {});
  std::vector<Label> copy;
  for (uint32_t step = 0; step < 60; ++step) {
    Batch batch = plain.ChangeAtRandom(random, 4, 15, 6);
    batch.reoptimise = step % 7 == 0;
    network.Apply(std::move(batch));
    while (copy.size() < plain.users()) copy.push_back(copy.size());
    for (const UserId user : network.communities().moved())
      copy[user] = network.communities().labels()[user];
    ASSERT_EQ(copy, network.communities().labels());
  }
}

}  // namespace
}  // namespace linkloop
