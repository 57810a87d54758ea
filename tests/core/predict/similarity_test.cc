// The predictors that rest on cosines or factors.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/predict/nearest.h"
#include "gmock/gmock.h"
#include "tests/support/bench.h"
#include "tests/support/dense.h"

namespace linkloop {
namespace {

Dense Cosines(const Dense& rows) {
  const Dense products = rows * Transposed(rows);
  return Tabulate(rows.size(), rows.size(), [&](size_t i, size_t j) {
    return products[i][j] > 0 ? products[i][j] / std::sqrt(products[i][i] * products[j][j]) : 0;
  });
}

// Keeps the `count` greatest of each row but its own. Of equal ones, that with the least `order`.
template <typename Order>
Dense KeepNearest(Dense cosines, size_t count, Order order) {
  for (UserId user = 0; user < cosines.size(); ++user) {
    std::vector<double>& row = cosines[user];
    row[user] = 0;
    std::vector<UserId> others(row.size());
    std::iota(others.begin(), others.end(), 0);
    std::ranges::sort(others, {}, [&](UserId other) {
      return std::pair(-std::round(row[other] * 1e10), order(user, other));
    });
    for (size_t i = count; i < others.size(); ++i) row[others[i]] = 0;
  }
  return cosines;
}

// Most users link to some of four hubs, and to little else.
Batch FollowersOfHubs(PlainGraph& plain, std::mt19937& random, uint32_t users) {
  std::set<Link> links;
  for (UserId user = 4; user < users; ++user) {
    for (UserId hub = 0; hub < 4; ++hub) {
      if (random() % 8 > hub) links.insert({user, hub});
    }
    while (random() % 2 == 0) links.insert({user, static_cast<UserId>(random() % user)});
  }
  return plain.Change(users, {links.begin(), links.end()});
}

TEST(Knn, GivesTheDenseFormula) {
  for (const uint32_t count : {1, 4, 300}) {
    for (const bool of_users : {true, false}) {
      std::mt19937 random(count);
      Bench bench((of_users ? "user-knn:k=" : "item-knn:k=") + std::to_string(count));
      std::vector<uint32_t> places(70);
      std::iota(places.rbegin(), places.rend(), 0);
      bench.FixTies(places);
      for (const uint32_t arrivals : {70, 0}) {
        bench.Follow(bench.plain().ChangeAtRandom(random, arrivals, 200, 30));
        const Dense a = AdjacencyOf(bench.plain());
        const Dense near = KeepNearest(Cosines(of_users ? a : Transposed(a)), count,
                                       [&](UserId, UserId other) { return places[other]; });
        bench.ExpectLists(of_users ? near * a : a * near, 8, 1e-9);
      }
    }
  }
}

TEST(Knn, SamplesTheTieThatAHubsLinksMakeAndKeepsTheRest) {
  Bench bench("user-knn");
  std::vector<Link> links = {{1, 3}, {2, 3}, {2, 4}};
  for (UserId user = 3; user < 1500; ++user) links.push_back({0, user});
  bench.Follow(bench.plain().Change(1500, links));
  std::set<UserId> seen;
  for (uint32_t round = 0; round < 50; ++round) {
    const std::vector<UserId> listed = bench.Recommend(1, 3, round);
    ASSERT_EQ(listed.at(0), 4);
    EXPECT_NEAR(bench.list().best()[0].score, std::sqrt(0.5) + 1 / std::sqrt(1497), 1e-9);
    seen.insert({listed.at(1), listed.at(2)});
  }
  EXPECT_GT(seen.size(), 90);
}

TEST(Nearest, IsExactWhileReadingLittleOfAHub) {
  std::mt19937 random(2);
  Bench bench("random");
  bench.Follow(FollowersOfHubs(bench.plain(), random, 260));
  const Ties ties = {Draws(9), {}};
  const auto order = [&](UserId user, UserId other) {
    return ties.PointOf(bench.graph(), other) - ties.StartOf(bench.graph(), user);
  };
  const Dense cosines = Cosines(AdjacencyOf(bench.plain()));
  for (const uint32_t count : {1, 7}) {
    const Dense exact = KeepNearest(cosines, count, order);
    const Nearest nearest(bench.graph(), kOut, count, ties);
    for (UserId user = 0; user < 260; ++user) {
      Scores found(260);
      for (const auto [other, shared] : nearest.To(user)) {
        found[other] =
            shared / std::sqrt(bench.graph().out(user).size() * bench.graph().out(other).size());
      }
      ASSERT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-12), exact[user])) << user;
    }
  }
}

TEST(Content, GivesTheCosineOfAllTextSoFar) {
  constexpr uint32_t kUsers = 330;
  constexpr uint32_t kTerms = 200;
  std::mt19937 random(6);
  Bench bench("content");
  Dense counts(kUsers, Scores(kTerms));
  for (const uint32_t arrivals : {kUsers, 0U}) {
    std::vector<Word> words(1500);
    for (Word& word : words) {
      // At first there are only rare terms and one that nearly all use, which need not be read.
      const size_t term = arrivals == 0 ? random() % (1 + random() % (1 + random() % 60))
                                        : random() % 2 * (random() % kTerms);
      word = {static_cast<UserId>(random() % (kUsers - 10)), static_cast<uint32_t>(term)};
      ++counts[word.user][word.term];
    }
    bench.text().Add(words);
    bench.Follow(bench.plain().ChangeAtRandom(random, arrivals, 400, 0));
    const auto used = [](double count) { return count > 0; };
    const auto writers = std::ranges::count_if(
        counts, [&](const Scores& row) { return std::ranges::any_of(row, used); });
    Scores rarity;
    for (const Scores& column : Transposed(counts)) {
      rarity.push_back(
          std::log(static_cast<double>(writers) /
                   std::max(1.0, static_cast<double>(std::ranges::count_if(column, used)))));
    }
    bench.ExpectLists(Cosines(Tabulate(kUsers, kTerms,
                                       [&](size_t user, size_t term) {
                                         return counts[user][term] * rarity[term];
                                       })),
                      3, 1e-9);
  }
}

// The least-squares rows for `links`, given the other side's.
Dense SolveRows(const Dense& links, const Dense& fixed, double lambda, double alpha) {
  const size_t rank = fixed.front().size();
  const Dense base = Plus(Transposed(fixed) * fixed, lambda, Identity(rank));
  Dense rows;
  for (const Scores& linked : links) {
    Dense matrix = base;
    for (size_t j = 0; j < linked.size(); ++j) {
      if (linked[j] > 0) matrix = Plus(matrix, alpha, Transposed({fixed[j]}) * Dense{fixed[j]});
    }
    rows.push_back((Dense{{1 + alpha}} * Dense{linked} * fixed * Inverse(matrix)).front());
  }
  return rows;
}

// The penalty leaves fewer than 7 factors in use, and there is then one best product.
TEST(ImplicitMf, FindsTheBestFactorsFromColdAndFromWarmOnEveryInstructionSet) {
  std::mt19937 random(1);
  PlainGraph plain;
  std::vector<std::pair<Batch, Dense>> rounds;
  for (const uint32_t arrivals : {20, 12}) {
    Batch batch = plain.ChangeAtRandom(random, arrivals, 50, 8);
    const Dense a = AdjacencyOf(plain);
    Dense x;
    Dense y = Tabulate(a.size(), 7,
                       [&](size_t, size_t) { return static_cast<double>(random() % 100) / 100; });
    for (int sweep = 0; sweep < 60; ++sweep)
      y = SolveRows(Transposed(a), x = SolveRows(a, y, 8, 3), 8, 3);
    rounds.emplace_back(std::move(batch), x * Transposed(y));
  }
  ForEachInstructionSet([&] {
    Bench bench("implicit-mf:rank=21:lambda=8:alpha=3");
    for (const auto& [batch, exact] : rounds) {
      bench.Follow(bench.plain().Change(batch.arrivals.size(), batch.added, batch.removed));
      ASSERT_GT(std::ranges::max(exact[0]), 0.2);
      bench.ExpectLists(exact, 5, 0, 0.005);
    }
  });
}

TEST(ImplicitMf, PruningLosesNoEntryAndTinyPartsGetNoList) {
  std::mt19937 random(4);
  Bench bench("implicit-mf:rank=6:lambda=20:alpha=10");
  bench.Follow(bench.plain().ChangeAtRandom(random, 400, 1500, 0));
  bench.Follow(bench.plain().Change(2, {{400, 401}}));
  Dense products;
  for (UserId user = 0; user < 402; ++user) products.push_back(bench.Probe(user));
  bench.ExpectLists(products, 3, 0, 1e-6);
  EXPECT_THAT(bench.Recommend(0, 3), testing::SizeIs(3));
  EXPECT_THAT(bench.Recommend(400, 3), testing::IsEmpty());
}

}  // namespace
}  // namespace linkloop
