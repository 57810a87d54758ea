#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "core/predict/catalogue.h"
#include "core/predict/two_hop_bounds.h"
#include "core/predict/two_hop_index.h"
#include "core/predict/two_hop_scores.h"
#include "gmock/gmock.h"
#include "tests/support/bench.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

Scores NeighbourhoodScores(const PlainGraph& plain, const std::string& name, UserId user,
                           Side user_side, Side candidate_side) {
  const std::set<UserId> own = plain.Neighbours(user, user_side);
  Scores scores(plain.users());
  for (UserId candidate = 0; candidate < plain.users(); ++candidate) {
    size_t either = own.size();
    for (const UserId contact : plain.Neighbours(candidate, candidate_side)) {
      if (!own.contains(contact)) {
        ++either;
      } else if (name == "adamic-adar") {
        scores[candidate] += 1 / std::log2(plain.Neighbours(contact, kEitherWay).size() + 2);
      } else {
        ++scores[candidate];
      }
    }
    if (name == "jaccard" && either > 0) scores[candidate] /= static_cast<double>(either);
  }
  return scores;
}

void CheckNeighbourhood(const std::string& name, const std::string& options, Side user_side,
                        Side candidate_side, uint32_t seed) {
  SCOPED_TRACE(name + options);
  std::mt19937 random(seed);
  Bench bench(name + options);
  // The later rounds have more targets than the index's head.
  for (const uint32_t arrivals : {30, 500, 170}) {
    Batch batch = bench.plain().ChangeAtRandom(random, arrivals, 5 * arrivals, 20);
    std::vector<UserId> audience = {0, 1};
    for (int i = 0; i < 5; ++i) audience.push_back(random() % bench.plain().users());
    bench.Follow(std::move(batch), audience);
    for (const UserId user : audience) {
      const Scores scores =
          NeighbourhoodScores(bench.plain(), name, user, user_side, candidate_side);
      for (const uint32_t length : {1, 10, 400}) {
        const std::vector<UserId> listed = bench.Recommend(user, length);
        ASSERT_EQ(listed, bench.Rank(scores));
        for (const Candidate& one : bench.list().best())
          ASSERT_NEAR(one.score / scores[one.user], 1, 1e-9);
      }
    }
  }
}

TEST(Neighbourhood, ListsAreTheExactBestOnEveryInstructionSet) {
  uint32_t seed = 0;
  ForEachInstructionSet([&] {
    for (const char* name : {"common-neighbors", "jaccard", "adamic-adar"}) {
      CheckNeighbourhood(name, "", kEitherWay, kIn, ++seed);
    }
  });
}

// Most links point at the first users, so the ranks have dense parts and a tail.
TEST(Neighbourhood, IsExactWhereTheIndexIsDense) {
  constexpr uint32_t kUsers = 2600;
  std::mt19937 random(9);
  std::set<Link> links;
  while (links.size() < 130'000) {
    const auto source = static_cast<UserId>(random() % 300);
    const auto target = static_cast<UserId>(random() % (1 + random() % kUsers));
    if (source != target) links.insert({source, target});
  }
  for (const std::string name : {"common-neighbors", "jaccard", "adamic-adar"}) {
    Bench bench(name);
    bench.Follow(bench.plain().Change(kUsers, {links.begin(), links.end()}));
    TwoHopIndex index;
    std::vector<UserId> everyone(kUsers);
    std::iota(everyone.begin(), everyone.end(), 0);
    index.Build(bench.graph(), everyone,
                {kEitherWay, kOut, [](const Graph&, UserId) { return 1.0; }});
    ASSERT_EQ(index.head(), 4 * RankSet::kRanks);
    for (const UserId user : {299, 900}) {
      const Scores scores = NeighbourhoodScores(bench.plain(), name, user, kEitherWay, kIn);
      ForEachInstructionSet([&] {
        for (const uint32_t length : {1, 10, 900}) {
          const std::vector<UserId> listed = bench.Recommend(user, length);
          ASSERT_EQ(listed, bench.Rank(scores)) << name << " " << user;
          ASSERT_NEAR(bench.list().best().back().score / scores[listed.back()], 1, 1e-9);
        }
      });
    }
  }
}

// A predictor may see a link that the arm has dropped.
TEST(Neighbourhood, OffersContactsWhomTheListAdmits) {
  constexpr uint32_t kUsers = 200;
  std::mt19937 random(3);
  Bench seen("adamic-adar");
  seen.Follow(seen.plain().ChangeAtRandom(random, kUsers, 15'000, 0));
  Bench unlinked("adamic-adar");
  unlinked.Follow(unlinked.plain().Change(kUsers, {}));
  const TwoHopRule rule = {kEitherWay, kOut,
                           [](const Graph&, UserId user) { return 1.0 + user % 3; }};
  std::vector<UserId> everyone(kUsers);
  std::iota(everyone.begin(), everyone.end(), 0);
  TwoHopIndex index;
  index.Build(seen.graph(), everyone, rule);
  ASSERT_TRUE(index.dense());
  Shortlist list;
  list.Open(unlinked.graph(), 0, {.length = kUsers});
  OfferTwoHopScores(seen.graph(), index, rule, list);
  EXPECT_EQ(list.best().size(), kUsers - 1);
}

// So many contacts reach the first ranks that their bounds overflow.
TEST(TwoHopBounds, GiveUpEveryRankThatCouldReachAFloor) {
  constexpr uint32_t kContacts = 4000;
  std::mt19937 random(4);
  std::vector<double> weights(kContacts);
  for (double& weight : std::span(weights).subspan(1))
    weight = 1 / static_cast<double>(1 + random() % 4);
  HeadSets sets;
  sets.Reset(1, weights);
  std::vector<double> sums(RankSet::kRanks);
  for (uint32_t contact = 1; contact < kContacts; ++contact) {
    std::vector<uint32_t> ranks;
    for (uint32_t rank = 0; rank < RankSet::kRanks; ++rank) {
      if (random() % RankSet::kRanks < rank) continue;
      ranks.push_back(rank);
      sums[rank] += weights[contact];
    }
    sets.Fill(contact, ranks);
  }
  std::vector<uint32_t> contacts(kContacts);
  std::iota(contacts.begin(), contacts.end(), 0);
  ForEachInstructionSet([&] {
    TwoHopBounds bounds(sets, contacts, 0);
    std::vector<double> found(RankSet::kRanks);
    std::vector<uint32_t> ranks;
    for (const double floor : {sums[20], sums[400]}) {
      for (bounds.TakeHighest(floor, ranks); !ranks.empty(); bounds.TakeHighest(floor, ranks)) {
        std::vector<double> exact(ranks.size());
        bounds.Sum(ranks, exact);
        for (size_t i = 0; i < ranks.size(); ++i) found[ranks[i]] += exact[i];
      }
      for (uint32_t rank = 0; rank < RankSet::kRanks; ++rank) {
        if (sums[rank] >= floor || found[rank] > 0) {
          ASSERT_EQ(found[rank], sums[rank]) << rank;
        }
      }
      EXPECT_EQ(found[450], 0);
    }
  });
}

TEST(Neighbourhood, TakesEitherSideInAnyOrientation) {
  const std::map<std::string, Side> sides = {{"in", kIn}, {"out", kOut}, {"und", kEitherWay}};
  uint32_t seed = 100;
  for (const auto& [own, user_side] : sides) {
    for (const auto& [other, candidate_side] : sides) {
      const std::string options = absl::StrCat(":user_side=", own, ":candidate_side=", other);
      ++seed;
      CheckNeighbourhood(seed % 2 == 0 ? "jaccard" : "adamic-adar", options, user_side,
                         candidate_side, seed);
    }
  }
}

TEST(Popularity, ListsTheHighestInDegreesAsLinksComeAndGo) {
  std::mt19937 random(4);
  Bench bench("popularity");
  for (uint32_t step = 0; step < 40; ++step) {
    bench.Follow(bench.plain().ChangeAtRandom(random, 8, 30, step % 10 == 9 ? 150 : 5), {});
    Scores degrees(bench.plain().users());
    for (const Link link : bench.plain().links()) ++degrees[link.target];
    for (UserId user = 0; user < bench.plain().users(); user += 7) {
      const std::vector<UserId> listed = bench.Recommend(user, 10);
      const std::vector<UserId> best = bench.Rank(degrees);
      ASSERT_EQ(std::set(listed.begin(), listed.end()).size(), best.size());
      for (size_t i = 0; i < best.size(); ++i) {
        ASSERT_EQ(degrees[listed[i]], degrees[best[i]]);
        ASSERT_TRUE(bench.list().Admits(listed[i]));
      }
    }
  }
}

// User 0 links to user 1, who links to all the others, so all candidates tie. Few of them are
// offered one by one, and many are sampled.
TEST(Predictors, GiveTiedCandidatesEqualChancesAtEachRank) {
  for (const char* name : {"random", "popularity", "adamic-adar", "katz", "pagerank:method=push"}) {
    for (const uint32_t candidates : {10, 100}) {
      SCOPED_TRACE(absl::StrCat(name, " among ", candidates));
      Bench bench(name);
      std::vector<Link> links = {{0, 1}};
      for (UserId user = 2; user < candidates + 2; ++user) links.push_back({1, user});
      bench.Follow(bench.plain().Change(candidates + 2, links), std::vector<UserId>{0});
      std::array<std::map<UserId, double>, 3> by_rank;
      for (uint32_t round = 0; round < 100 * candidates; ++round) {
        const std::vector<UserId> listed = bench.Recommend(0, 3, round);
        ASSERT_EQ(std::set(listed.begin(), listed.end()).size(), 3);
        for (size_t rank = 0; rank < 3; ++rank) ++by_rank[rank][listed[rank]];
      }
      for (const auto& counts : by_rank) {
        ASSERT_EQ(counts.size(), candidates);
        ASSERT_EQ(counts.begin()->first, 2);
        double chi_squared = 0;
        for (const auto& [user, count] : counts) chi_squared += std::pow(count - 100, 2) / 100;
        EXPECT_LT(chi_squared, candidates + 4 * std::sqrt(2 * candidates));
      }
    }
  }
}

TEST(Shortlist, TiesScoresThatDifferByRoundOffAndForgetsWhoWasBarred) {
  PlainGraph plain;
  Graph graph;
  Change change;
  Apply(plain.Change(5, {{3, 1}, {4, 3}}), graph, change);
  Shortlist list;
  list.Open(graph, 3, {.length = 1});
  EXPECT_FALSE(list.Admits(1) || list.Admits(3) || list.Admits(4));
  for (uint32_t round = 0; round < 70'000; ++round) {
    list.Open(graph, 0, {.length = 1, .ties = {Draws(round), {}}});
    list.Offer(1, 0.1 + 0.2);
    list.Offer(2, 0.3);
    ASSERT_EQ(list.best().front().user, list.TieBreak(1) > list.TieBreak(2) ? 1 : 2);
  }
}

TEST(Shortlist, FillsWithZerosAndThenNegativeScoresInTheGivenOrder) {
  PlainGraph plain;
  Graph graph;
  Change change;
  Apply(plain.Change(8, {{0, 7}}), graph, change);
  const std::vector<uint32_t> places = {0, 7, 6, 5, 4, 3, 2, 1};
  Shortlist list;
  list.Open(graph, 0, {.length = 5, .ties = {Draws(), places}, .fill = true});
  for (const auto& [user, score] : {std::pair(1, -2.0), {2, 0.5}, {3, -1}, {4, -1}, {7, -0.5}})
    list.OfferAny(user, score);
  list.Fill();
  std::vector<std::pair<UserId, double>> entries;
  for (const Candidate& entry : list.best()) entries.emplace_back(entry.user, entry.score);
  EXPECT_EQ(entries, (decltype(entries){{2, 0.5}, {6, 0}, {5, 0}, {4, -1}, {3, -1}}));
}

TEST(PredictorSpec, WritesOutDefaultsAndSuggestsTheNearestName) {
  EXPECT_EQ(PredictorSpec::Parse("jaccard:user_side=out")->ToString(),
            "jaccard:candidate_side=in:user_side=out");
  const auto error = [](const char* text) {
    return std::string(PredictorSpec::Parse(text).status().message());
  };
  EXPECT_THAT(error("common-neighbours"), HasSubstr("did you mean \"common-neighbors\"?"));
  EXPECT_THAT(error("jaccard:userside=in"), HasSubstr("did you mean \"user_side\"?"));
  EXPECT_THAT(error("jaccard:user_side=both"), HasSubstr("und, out, in"));
  EXPECT_THAT(error("jaccard:user_side=in:user_side=out"), HasSubstr("twice"));
  EXPECT_THAT(error("random:k=1"), HasSubstr("There are none"));
  EXPECT_THAT(error("katz:strength=1"), HasSubstr("a number from 1e-06 to 0.99"));
  EXPECT_THAT(error("katz:beta=nan"), HasSubstr("a number from"));
  EXPECT_THAT(error("user-knn:k=2.5"), HasSubstr("a whole number from 1"));
  EXPECT_THAT(error("katz:strength=0.5:beta=0.01"), HasSubstr("keep one"));
  EXPECT_EQ(PredictorSpec::Parse("katz:beta=1e-2")->ToString(),
            "katz:beta=0.01:method=auto:tolerance=0.004");
}

}  // namespace
}  // namespace linkloop
