#include <cmath>
#include <numeric>

#include "core/predict/walk/spectral_radius.h"
#include "gmock/gmock.h"
#include "tests/support/bench.h"
#include "tests/support/dense.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

double Sum(const std::vector<double>& row) { return std::accumulate(row.begin(), row.end(), 0.0); }

// Each row over its sum, or `otherwise` throughout.
Dense Stochastic(const Dense& a, double otherwise = 0) {
  std::vector<double> sums;
  for (const std::vector<double>& row : a) sums.push_back(Sum(row));
  return Tabulate(a.size(), a.size(),
                  [&](size_t i, size_t j) { return sums[i] > 0 ? a[i][j] / sums[i] : otherwise; });
}

Dense Times(double scale, const Dense& a) { return Plus(a, scale - 1, a); }
Dense SumOfPowers(const Dense& a) { return Inverse(Plus(Identity(a.size()), -1, a)); }

Dense Katz(const PlainGraph& graph, double strength) {
  const Dense a = AdjacencyOf(graph);
  return SumOfPowers(Times(strength / std::max(1.0, SpectralRadiusOf(a)), a));
}

Dense GlobalLhn(const PlainGraph& graph, double phi, double radius) {
  const Dense u = AdjacencyOf(graph, kEitherWay);
  const Dense walks = SumOfPowers(Times(phi / radius, u));
  std::vector<double> degrees;
  for (const std::vector<double>& row : u) degrees.push_back(std::max(1.0, Sum(row)));
  return Tabulate(u.size(), u.size(),
                  [&](size_t i, size_t j) { return walks[i][j] / degrees[i] / degrees[j]; });
}

Dense MatrixForest(const PlainGraph& graph, double alpha) {
  Dense matrix = Times(-alpha, AdjacencyOf(graph));
  for (UserId user = 0; user < graph.users(); ++user) {
    matrix[user][user] = 1 + alpha * static_cast<double>(graph.Neighbours(user, kIn).size());
  }
  return Inverse(matrix);
}

Dense PageRankToAnyone(const PlainGraph& graph, double restart) {
  return Times(restart, SumOfPowers(Times(1 - restart,
                                          Stochastic(AdjacencyOf(graph), 1.0 / graph.users()))));
}

// Each user has a chain of their own, in which every dead end links to them.
Dense PageRank(const PlainGraph& graph, double restart) {
  const Dense step = Stochastic(AdjacencyOf(graph));
  Dense scores;
  for (UserId user = 0; user < graph.users(); ++user) {
    // x = restart e_user + (1 - restart) x P, by iteration.
    std::vector<double> now(graph.users());
    for (int sweep = 0; sweep < 70; ++sweep) {
      std::vector<double> next(graph.users());
      next[user] = restart;
      std::vector<bool> goes_on(graph.users());
      for (const auto [from, to] : graph.links()) {
        next[to] += (1 - restart) * now[from] * step[from][to];
        goes_on[from] = true;
      }
      for (UserId end = 0; end < graph.users(); ++end)
        next[user] += goes_on[end] ? 0 : (1 - restart) * now[end];
      now = std::move(next);
    }
    scores.push_back(now);
  }
  return scores;
}

Dense Salsa(const PlainGraph& graph, double restart) {
  const Dense forward = Stochastic(AdjacencyOf(graph));
  const Dense back = Stochastic(AdjacencyOf(graph, kIn));
  return Times(restart, forward) * SumOfPowers(Times(1 - restart, back * forward));
}

Dense LocalPath(const PlainGraph& graph, double beta, int length) {
  const Dense a = AdjacencyOf(graph);
  Dense term = a * a;
  Dense sum = term;
  for (int links = 3; links <= length; ++links) sum = Plus(sum, 1, term = Times(beta, term * a));
  return sum;
}

const std::map<std::string, std::function<Dense(const PlainGraph&)>>& Formulas() {
  static const auto radius = [](const PlainGraph& g) {
    return SpectralRadiusOf(AdjacencyOf(g, kEitherWay));
  };
  static const std::map<std::string, std::function<Dense(const PlainGraph&)>> formulas = {
      {"local-path", [](const PlainGraph& g) { return LocalPath(g, 0.1, 3); }},
      {"local-path:length=2", [](const PlainGraph& g) { return LocalPath(g, 0.1, 2); }},
      {"local-path:length=5:beta=0.3", [](const PlainGraph& g) { return LocalPath(g, 0.3, 5); }},
      {"katz", [](const PlainGraph& g) { return Katz(g, 0.5); }},
      {"katz:strength=0.9", [](const PlainGraph& g) { return Katz(g, 0.9); }},
      {"global-lhn", [](const PlainGraph& g) { return GlobalLhn(g, 0.4, radius(g)); }},
      {"matrix-forest", [](const PlainGraph& g) { return MatrixForest(g, 0.001); }},
      {"matrix-forest:alpha=0.5", [](const PlainGraph& g) { return MatrixForest(g, 0.5); }},
      {"pagerank", [](const PlainGraph& g) { return PageRank(g, 0.4); }},
      {"pagerank:dead_ends=anyone", [](const PlainGraph& g) { return PageRankToAnyone(g, 0.4); }},
      {"salsa", [](const PlainGraph& g) { return Salsa(g, 0.99); }},
      {"salsa:restart=0.3", [](const PlainGraph& g) { return Salsa(g, 0.3); }}};
  return formulas;
}

// From a graph so sparse that lists are short, to a dense one, with links lost on the way.
void CheckFormulas(const std::string& options, double error, uint32_t seed) {
  for (const auto& [name, formula] : Formulas()) {
    SCOPED_TRACE(name + options);
    std::mt19937 random(++seed);
    Bench bench(name + options);
    for (const uint32_t added : {25, 40, 200}) {
      bench.Follow(bench.plain().ChangeAtRandom(random, 14, added, added / 8));
      bench.ExpectLists(formula(bench.plain()), 5, error);
    }
  }
}

TEST(Walks, RowsGiveTheDenseFormulaOnEveryInstructionSet) {
  uint32_t seed = 0;
  ForEachInstructionSet([&] { CheckFormulas("", 2e-5, seed += 100); });
}

TEST(Walks, PushesGiveTheDenseFormulaAsTheToleranceFalls) {
  CheckFormulas(":method=push:tolerance=1e-10", 1e-6, 7);
}

TEST(Walks, ProbesReachPairsThatNoListWould) {
  for (const auto& [name, formula] : Formulas()) {
    SCOPED_TRACE(name);
    std::mt19937 random(3);
    Bench bench(name);
    bench.Follow(bench.plain().ChangeAtRandom(random, 40, 90, 0), {}, /*far_pairs=*/true);
    const Dense exact = formula(bench.plain());
    for (UserId user = 0; user < 40; user += 3) {
      Scores probed = bench.Probe(user);
      probed[user] = exact[user][user];
      for (UserId other = 0; other < 40; ++other) {
        ASSERT_NEAR(probed[other], exact[user][other], 0.02 * exact[user][other]);
      }
    }
  }
}

// Users 0 and 1 are hubs both ways, among otherwise sparse links.
Batch AroundHubs(PlainGraph& plain, std::mt19937& random, uint32_t users) {
  std::set<Link> links;
  for (UserId user = 2; user < users; ++user) {
    for (const Link link : {Link{user, 0}, {user, 1}, {0, user}, {1, user}}) {
      if (random() % 8 > 0) links.insert(link);
    }
    const auto other = static_cast<UserId>(random() % users);
    if (other != user && user % 2 == 0) links.insert({user, other});
  }
  return plain.Change(users, {links.begin(), links.end()});
}

TEST(Walks, PushesThroughTheSumsOfHubsStayClose) {
  for (const char* name : {"matrix-forest", "pagerank:dead_ends=anyone", "salsa"}) {
    SCOPED_TRACE(name);
    std::mt19937 random(5);
    Bench bench(std::string(name) + ":method=push:tolerance=0.001");
    bench.Follow(AroundHubs(bench.plain(), random, 330));
    bench.ExpectLists(Formulas().at(name)(bench.plain()), 10, 0.02);
  }
}

TEST(Walks, FollowAChainFarBelowSinglePrecision) {
  Bench bench("matrix-forest");
  std::vector<Link> chain(49);
  for (UserId user = 0; user < 49; ++user) chain[user] = {user, user + 1};
  bench.Follow(bench.plain().Change(50, chain));
  bench.ExpectLists(MatrixForest(bench.plain(), 0.001), 40, 1e-5);
}

TEST(PageRank, OffersOnlyWhomTheUserCanReachUnlessDeadEndsLeadToAnyone) {
  for (const auto& [name, entries] : {std::pair("pagerank", 0), {"pagerank:dead_ends=anyone", 1}}) {
    Bench bench(name);
    bench.Follow(bench.plain().Change(6, {{0, 1}, {2, 3}, {4, 3}, {5, 3}}));
    bench.Recommend(0, 1);
    EXPECT_EQ(bench.list().best().size(), entries);
  }
}

TEST(Katz, RefusesSumsThatDivergeOrOverflow) {
  Bench cycles("katz:beta=0.5");
  const absl::Status diverges = cycles.TryToFollow(
      cycles.plain().Change(3, {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}}));
  EXPECT_THAT(std::string(diverges.message()), HasSubstr("1 / 2 = 0.5"));

  // Without a cycle the radius is 0, but each layer multiplies the walks by four.
  const auto layers = [](uint32_t count, Bench& bench) {
    std::vector<Link> links;
    for (UserId user = 0; user < 4 * (count - 1); ++user) {
      for (UserId other = 0; other < 4; ++other) links.push_back({user, user / 4 * 4 + 4 + other});
    }
    return bench.TryToFollow(bench.plain().Change(4 * count, links));
  };
  Bench large("katz:beta=1");
  ASSERT_TRUE(layers(80, large).ok());
  large.Recommend(0, 1);
  EXPECT_NEAR(large.list().best().front().score / std::pow(4, 78), 1, 1e-9);
  Bench too_large("katz:beta=1");
  EXPECT_THAT(std::string(layers(400, too_large).message()), HasSubstr("lower strength or beta"));
}

TEST(SpectralRadius, FollowsAGraphAsPartsGrowJoinAndSplit) {
  for (const Side side : {kOut, kEitherWay}) {
    std::mt19937 random(8);
    PlainGraph plain;
    Graph graph;
    Change change;
    SpectralRadius radius;
    for (uint32_t step = 0; step < 16; ++step) {
      Apply(plain.ChangeAtRandom(random, 2, 5, step % 5 == 4 ? 15 : 0), graph, change);
      ASSERT_NEAR(radius.Of(graph, side), SpectralRadiusOf(AdjacencyOf(plain, side)), 1e-7);
    }
    // A newcomer's star overtakes the rest, and the old vector knows nothing of it.
    std::vector<Link> star;
    for (UserId user = 33; user < 133; ++user) star.insert(star.end(), {{32, user}, {user, 32}});
    Apply(plain.Change(101, star), graph, change);
    EXPECT_NEAR(radius.Of(graph, side), 10, 1e-7);
  }
}

}  // namespace
}  // namespace linkloop
