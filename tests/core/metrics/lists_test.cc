#include "core/metrics/lists.h"

#include <cmath>

#include "core/metrics/accuracy.h"
#include "core/metrics/clustering.h"
#include "core/metrics/community_links.h"
#include "core/metrics/network.h"
#include "gmock/gmock.h"
#include "tests/support/dense.h"

namespace linkloop {
namespace {

double Evenness(const std::vector<double>& counts) {
  double differences = 0;
  double sum = 0;
  for (const double one : counts) {
    sum += one;
    for (const double other : counts) differences += std::abs(one - other) / 2;
  }
  return 1 - differences / (static_cast<double>(counts.size() - 1) * sum);
}

// Of up to three entries, for most users.
std::vector<Link> RandomLists(const Graph& graph, std::mt19937& random) {
  std::vector<Link> shown;
  for (UserId user = 0; user < graph.users(); ++user) {
    std::set<UserId> entries;
    for (uint32_t i = 0; i < user % 4; ++i)
      entries.insert(random() % (1 + random() % graph.users()));
    for (const UserId other : entries) {
      if (other != user && graph.relation(user, other) == 0) shown.push_back({user, other});
    }
  }
  return shown;
}

TEST(ListMetrics, MatchTheirDefinitions) {
  constexpr uint32_t kUsers = 400;
  std::mt19937 random(1);
  PlainGraph plain;
  TrackedGraph tracked;
  tracked.Apply(plain.ChangeAtRandom(random, kUsers, 1500, 0));
  std::vector<Link> from_a_hub;
  for (UserId user = 100; user < kUsers; ++user) {
    if (!plain.links().contains({0, user})) from_a_hub.push_back({0, user});
  }
  tracked.Apply(plain.Change(0, from_a_hub));
  const std::vector<Link> shown = RandomLists(tracked.graph(), random);
  std::vector<Label> labels(kUsers);
  for (Label& label : labels) label = random() % 5;
  Readings readings;
  MeasureLists({shown, kUsers, 3}, {tracked.graph(), labels, 5, {}},
               {{"ltn", "pgc", "crecall", "mpd", "aew"}}, readings);

  PlainGraph extended = plain;
  extended.Change(0, shown);
  double degrees = 0;
  double closeness = 0;
  double overlap = 0;
  std::vector<double> exposure(kUsers);
  std::set<std::pair<UserId, Label>> covered;
  for (const auto [user, entry] : shown) {
    degrees += static_cast<double>(plain.Neighbours(entry, kIn).size());
    closeness += std::max(0.0, 1.0 / plain.HopsFrom(user)[entry]);
    ++exposure[entry];
    covered.emplace(user, labels[entry]);
    std::set<UserId> either = extended.Neighbours(user, kOut);
    std::set<UserId> common = extended.Neighbours(entry, kIn);
    either.merge(common);
    if (either.size() > 2)
      overlap += static_cast<double>(common.size()) / static_cast<double>(either.size() - 2);
  }
  const auto entries = static_cast<double>(shown.size());
  EXPECT_NEAR(readings.at("ltn"), 1 - degrees / entries / kUsers, 1e-12);
  EXPECT_NEAR(readings.at("pgc"), Evenness(exposure), 1e-12);
  EXPECT_NEAR(readings.at("crecall"), static_cast<double>(covered.size()) / (5 * kUsers), 1e-12);
  EXPECT_NEAR(readings.at("mpd"), entries / closeness - 2, 1e-12);
  EXPECT_NEAR(readings.at("aew"), 1 - overlap / entries, 1e-12);
}

// Users 1 and 2 write alike, 3 writes otherwise, and 4 writes nothing.
TEST(ListMetrics, TextDistancesLeaveOutThoseWithoutText) {
  PlainGraph plain;
  TrackedGraph tracked;
  tracked.Apply(plain.Change(6, {{0, 1}, {0, 4}}));
  TextProfiles text;
  text.Add(std::vector<Word>{{1, 0}, {2, 0}, {2, 0}, {3, 1}});
  text.Weigh(6);
  const std::vector<Link> shown = {{0, 2}, {0, 3}, {5, 1}, {5, 2}, {5, 3}, {5, 4}};
  Readings readings;
  MeasureLists({shown, 6, 4}, {tracked.graph(), {}, 0, text}, {{"unexp", "ild"}}, readings);
  EXPECT_NEAR(readings.at("unexp"), (0 + 1) / 2.0, 1e-12);
  EXPECT_NEAR(readings.at("ild"), (1 + 1 + 0.5 + 0.5 + 1) / 5, 1e-12);
}

TEST(Accuracy, CountsEachHitOnceAndHalvesRepeatedIntents) {
  PlainGraph plain;
  TrackedGraph tracked;
  tracked.Apply(plain.Change(6, {{0, 1}}));
  const std::vector<Label> labels = {0, 0, 1, 1, 0, 0};
  const std::vector<Link> shown = {{0, 2}, {0, 5}, {0, 3}, {0, 4}, {1, 2}};
  Accuracy accuracy;
  accuracy.Open({shown, 3, 4}, tracked.graph(), labels);
  int hits = 0;
  for (const Link link : {Link{0, 3}, {0, 2}, {0, 3}, {0, 4}, {0, 1}, {0, 9}, {2, 0}, {9, 2}})
    hits += accuracy.Add(link);
  Readings readings;
  accuracy.Measure(readings);
  EXPECT_EQ(hits, 3);
  EXPECT_DOUBLE_EQ(readings.at("precision"), 3.0 / 12);
  // Two of user 0's five out-links go to each community, and one to a newcomer.
  EXPECT_DOUBLE_EQ(readings.at("err_ia"), (0.4 / 2 / 1 + 0.4 / 4 / 3 + 0.4 / 2 / 4) / 3);
}

TEST(NetworkMetrics, CommunityLinksAndCyclesMatchTheirDefinitions) {
  std::mt19937 random(2);
  PlainGraph plain;
  TrackedGraph tracked;
  Clustering clustering;
  tracked.Add(clustering);
  tracked.Apply(plain.ChangeAtRandom(random, 60, 300, 0));
  std::vector<Label> labels(60);
  for (Label& label : labels) label = random() % 6;
  const Dense a = AdjacencyOf(plain);
  const Dense member =
      Tabulate(60, 6, [&](size_t user, size_t label) { return labels[user] == label; });
  const Dense counts = Transposed(member) * a * member;
  const Dense twice = counts * counts;
  const auto links = static_cast<double>(plain.links().size());
  double inside = 0;
  double expected = 0;
  std::vector<double> between;
  for (size_t i = 0; i < 36; ++i) {
    expected += twice[i / 6][i % 6] / links;
    if (i / 6 == i % 6) inside += counts[i / 6][i % 6];
    if (i / 6 != i % 6) between.push_back(counts[i / 6][i % 6]);
  }
  Readings readings;
  MeasureCommunityLinks(tracked.graph(), labels, 6, readings);
  EXPECT_NEAR(readings.at("mc"), (1 - (inside - expected) / (links - expected)) / 2, 1e-12);
  EXPECT_NEAR(readings.at("icgc"), Evenness(between), 1e-12);

  const Dense paths = a * a;
  double all = 0;
  double cycles = 0;
  for (size_t i = 0; i < 3600; ++i) {
    all += i / 60 == i % 60 ? 0 : paths[i / 60][i % 60];
    cycles += paths[i / 60][i % 60] * a[i % 60][i / 60];
  }
  EXPECT_NEAR(clustering.CyclicShare(tracked.graph()), cycles / all, 1e-12);
}

}  // namespace
}  // namespace linkloop
