// CBCF's calibration and solver apart, then together, and the baselines of its paper.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/predict/factor/clusters.h"
#include "core/predict/factor/least_squares.h"
#include "core/predict/factor/spectral_features.h"
#include "gmock/gmock.h"
#include "tests/support/bench.h"
#include "tests/support/dense.h"

namespace linkloop {
namespace {

double Dot(const Scores& a, const Scores& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Lowers each singular value by `amount`, to no less than 0, and adds up those that are left. Rows
// are rotated in pairs until they are orthogonal (Hestenes), which gives the exact decomposition.
Dense ShrinkSingularValues(Dense a, double amount, double& norm) {
  Dense rotation = Identity(a.size());
  for (bool rotated = true; std::exchange(rotated, false);) {
    for (size_t i = 0; i < a.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (std::abs(Dot(a[i], a[j])) < 1e-9) continue;
        rotated = true;
        const double angle =
            std::atan(2 * Dot(a[i], a[j]) / (Dot(a[i], a[i]) - Dot(a[j], a[j]))) / 2;
        const double cosine = std::cos(angle);
        const double sine = std::sin(angle);
        for (Dense* m : {&a, &rotation}) {
          for (size_t k = 0; k < a.size(); ++k) {
            const double first = std::exchange((*m)[i][k], cosine * (*m)[i][k] + sine * (*m)[j][k]);
            (*m)[j][k] = cosine * (*m)[j][k] - sine * first;
          }
        }
      }
    }
  }
  norm = 0;
  for (Scores& row : a) {
    const double value = std::sqrt(Dot(row, row));
    norm += std::max(0.0, value - amount);
    for (double& entry : row) entry *= value > amount ? 1 - amount / value : 0;
  }
  return Transposed(rotation) * a;
}

struct Completion {
  Dense matrix;
  double objective = 0;
};

// By proximal gradient steps.
Completion Complete(const Dense& a, const std::vector<float>& weights, double alpha,
                    double lambda) {
  const size_t n = a.size();
  const double step = 1.0 / std::ranges::max(weights);
  const auto weight = [&](size_t i, size_t j) { return a[i][j] > 0 ? weights[j] : alpha; };
  Dense x(n, Scores(n));
  double norm = 0;
  for (int i = 0; i < 250; ++i) {
    x = ShrinkSingularValues(Tabulate(n, n,
                                      [&](size_t u, size_t v) {
                                        return x[u][v] - step * weight(u, v) * (x[u][v] - a[u][v]);
                                      }),
                             step * lambda, norm);
  }
  double objective = lambda * norm;
  for (size_t i = 0; i < n * n; ++i)
    objective += weight(i / n, i % n) * std::pow(x[i / n][i % n] - a[i / n][i % n], 2) / 2;
  return {x, objective};
}

Features RandomFeatures(std::mt19937& random, uint32_t users) {
  Features features = {5, std::vector<float>(5 * size_t{users})};
  for (float& value : features.values) value = static_cast<float>(random() % 200) / 100 - 0.5F;
  return features;
}

// Equations 4, 8 and 9 as they are printed.
struct PlainClusters {
  PlainClusters(const PlainGraph& graph, Features features) {
    const size_t n = graph.users();
    const Dense f = Tabulate(n, features.width, [&](size_t i, size_t q) { return features[i][q]; });
    const Dense columns = Transposed(f);
    Dense distances(n, Scores(n));
    double squares = 0;
    for (UserId j = 0; j < n; ++j) {
      for (const Scores& column : columns) {
        double above = Dot(column, column) / static_cast<double>(n);
        double below = above;
        for (const UserId i : graph.Neighbours(j, kIn)) {
          above += column[j] * column[i];
          below += column[i] * column[i];
        }
        for (size_t i = 0; i < n; ++i) {
          distances[j][i] += std::pow(above / below * column[i] - column[j], 2);
          squares += std::pow(column[i] - column[j], 2);
        }
      }
    }
    const double spread = std::sqrt(squares) / static_cast<double>(n);
    for (UserId j = 0; j < n; ++j) {
      const std::set<UserId> members = graph.Neighbours(j, kIn);
      double radius = 0;
      for (const UserId i : members)
        radius += std::sqrt(distances[j][i]) / static_cast<double>(members.size());
      for (double& entry : distances[j]) entry = (radius - std::sqrt(entry)) / spread;
      const auto inside =
          std::ranges::count_if(distances[j], [](double margin) { return margin >= -0.01; });
      shares.push_back(members.empty()
                           ? 1
                           : static_cast<float>(std::max(std::log(n), static_cast<double>(inside)) /
                                                static_cast<double>(n)));
    }
    margins = Transposed(distances);
  }

  std::vector<float> shares;
  Dense margins;
};

TEST(Clusters, FollowThePapersEquations) {
  std::mt19937 random(1);
  Bench bench("random");
  bench.Follow(bench.plain().ChangeAtRandom(random, 150, 500, 0));
  const Features features = RandomFeatures(random, 150);
  const PlainClusters exact(bench.plain(), features);
  const Clusters clusters(bench.graph(), {features.values.data(), 150, 5});
  const std::vector<float> shares = clusters.Shares(Draws());
  EXPECT_THAT(shares, testing::Pointwise(testing::FloatNear(1e-6), exact.shares));
  for (UserId i = 0; i < 150; ++i)
    EXPECT_NEAR(clusters.Margin(i, 149 - i), exact.margins[i][149 - i], 1e-5);
}

TEST(Clusters, WeightsAreTemperedClippedAndOfMeanOne) {
  Bench bench("random");
  bench.Follow(bench.plain().Change(5, {{0, 1}, {0, 2}, {0, 3}, {0, 4}}));
  // The geometric mean is 0.01, so the roots are 10, 1.25, 0.8 and 0.1.
  const std::vector<float> weights = LinkWeights(bench.graph(), {1, 1e-4F, 0.0064F, 0.015625F, 1});
  const float mean = (2 + 1.25F + 0.8F + 0.5F) / 4;
  EXPECT_THAT(std::vector(weights.begin() + 1, weights.end()),
              testing::Pointwise(testing::FloatNear(1e-5),
                                 {2 / mean, 1.25F / mean, 0.8F / mean, 0.5F / mean}));
}

TEST(NuclearNorm, LeastSquaresAgreeWithAnExactDecomposition) {
  std::mt19937 random(2);
  Bench bench("random");
  LeastSquares solver;
  for (const uint32_t arrivals : {12, 6}) {
    bench.Follow(bench.plain().ChangeAtRandom(random, arrivals, 35, 6));
    const uint32_t users = bench.graph().users();
    std::vector<float> weights(users);
    for (float& weight : weights) weight = 0.5F * static_cast<float>(1 + random() % 3);
    const Completion exact = Complete(AdjacencyOf(bench.plain()), weights, 0.2, 1.1);
    solver.Fit(bench.graph(), {20, 1.1 / 0.2, 1 / 0.2, 1e-7}, weights, Draws(arrivals));
    EXPECT_NEAR(solver.objective() * 0.2 / 2, exact.objective, 1e-4 * exact.objective);
    Eigen::RowVectorXf row(solver.target_rows().cols());
    for (UserId i = 0; i < users * users; ++i) {
      solver.SourceRow(i / users, row.data());
      const uint32_t group = solver.targets().of[i % users];
      const float score = group == Twins::kNone ? 0
                                                : row.dot(solver.target_rows().row(group)) /
                                                      solver.targets().scale[group];
      ASSERT_NEAR(score, exact.matrix[i / users][i % users], 0.005);
    }
  }
}

TEST(Cbcf, ScoresAreTheCalibratedCompletionAndSplrsTheShrunkenMatrix) {
  std::mt19937 random(3);
  PlainGraph plain;
  const Batch batch = plain.ChangeAtRandom(random, 18, 70, 0);
  const Features features = RandomFeatures(random, 30);
  const Dense a = AdjacencyOf(plain);
  const auto check = [&](const std::string& spec, const Dense& exact) {
    SCOPED_TRACE(spec);
    Bench bench(spec);
    bench.features() = features;
    bench.Follow(bench.plain().Change(18, batch.added));
    bench.ExpectLists(exact, 4, 0, 0.005);
    return bench.predictor().LastFit()->objective;
  };
  Bench graph("random");
  graph.Follow(graph.plain().Change(18, batch.added));
  const PlainClusters clusters(plain, features);
  const Completion weighted = Complete(a, LinkWeights(graph.graph(), clusters.shares), 0.2, 1.2);
  EXPECT_NEAR(check("cbcf:alpha=0.2:lambda=1.2", weighted.matrix), weighted.objective, 0.01);
  check("cbcf-plus:alpha=0.2:lambda=1.2:gamma=0.3", Plus(weighted.matrix, 0.3, clusters.margins));
  check("cbcf:alpha=0.2:lambda=1.2:weights=uniform",
        Complete(a, std::vector<float>(18, 1), 0.2, 1.2).matrix);
  double norm = 0;
  const Dense shrunken = ShrinkSingularValues(a, 1.5, norm);
  check("splr:lambda=1.5:gamma=0.03",
        Tabulate(18, 18, [&](size_t i, size_t j) { return shrunken[i][j] - 0.03; }));
}

TEST(Cbcf, ListsNeitherBridgesBetweenPartsNorWhatIsLeftOfAnEmptyModel) {
  std::vector<Link> links;
  for (UserId i = 0; i < 600; ++i) {
    if (i / 10 % 10 != i % 10 && i % 7 != 0) links.push_back({i / 10, i / 100 * 10 + i % 10});
  }
  for (const char* spec : {"cbcf:rank=2", "cbcf:lambda=8.6:weights=uniform"}) {
    Bench bench(spec);
    bench.Follow(bench.plain().Change(60, links));
    for (UserId i = 0; i < 3600; i += 7) {
      if (i / 600 != i % 60 / 10 || spec[5] == 'l') {
        ASSERT_EQ(bench.Probe(i / 60)[i % 60], 0) << spec;
      }
    }
  }
}

// Links among users of the same remainder by four, with one in ten elsewhere.
std::vector<Link> Planted(const PlainGraph& plain, std::mt19937& random, uint32_t users,
                          size_t count) {
  std::set<Link> links;
  while (links.size() < count) {
    const auto source = static_cast<UserId>(random() % users);
    const auto target = static_cast<UserId>(random() % users);
    const bool near = source % 4 == target % 4 || random() % 30 == 0;
    if (near && source != target && !plain.links().contains({source, target}))
      links.insert({source, target});
  }
  return {links.begin(), links.end()};
}

TEST(Cbcf, WarmRoundsKeepUpWithColdFitsThroughArrivalsExpiryAndABurst) {
  std::mt19937 random(4);
  Bench warm("cbcf:rank=8");
  Bench cold("cbcf:rank=8:warm_start=false");
  warm.features() = cold.features() = RandomFeatures(random, 500);
  for (uint32_t round = 0; round < 8; ++round) {
    const uint32_t arrivals = round == 0 || round == 5 ? 200 : 4;
    const std::vector<Link> added =
        Planted(warm.plain(), random, warm.plain().users() + arrivals, 8 * size_t{arrivals});
    std::vector<Link> lapsed;
    std::ranges::sample(warm.plain().links(), std::back_inserter(lapsed), 10, random);
    for (Bench* bench : {&warm, &cold})
      bench->Follow(bench->plain().Change(arrivals, added, lapsed));
    EXPECT_NEAR(warm.predictor().LastFit()->objective / cold.predictor().LastFit()->objective, 1,
                0.002)
        << round;
  }
  warm.Follow({});
  EXPECT_EQ(warm.predictor().LastFit()->iterations, 0);
}

TEST(SpectralFeatures, SeparatePlantedCommunitiesFromColdAndForNewcomers) {
  std::mt19937 random(5);
  Bench bench("random");
  SpectralFeatures spectrum;
  for (const uint32_t arrivals : {200, 40}) {
    const uint32_t users = bench.plain().users() + arrivals;
    bench.Follow(bench.plain().Change(arrivals, Planted(bench.plain(), random, users, 1500)));
    const Factors features = spectrum.Of(bench.graph(), 0.2, Draws(1));
    std::array<double, 2> cosines{};
    for (UserId user = users - 40; user < users; ++user) {
      for (UserId other = 0; other < 100; ++other)
        cosines.at(user % 4 == other % 4) += features.row(user).dot(features.row(other));
    }
    EXPECT_GT(cosines[1] / (40 * 25), cosines[0] / (40 * 75) + 0.15);
    EXPECT_NEAR(features.row(users - 1).norm(), 1, 1e-5);
  }
}

TEST(FactBlr, LearnsFromFeaturesForUsersWithoutLinksAndPrunesNoEntry) {
  std::mt19937 random(6);
  Bench bench("factblr:rank=4");
  bench.features() = {4, std::vector<float>(size_t{4} * 300)};
  for (UserId user = 0; user < 300; ++user) bench.features()[user][user % 4] = 1;
  bench.Follow(bench.plain().Change(280, Planted(bench.plain(), random, 280, 900)));
  bench.Follow(bench.plain().Change(20, Planted(bench.plain(), random, 280, 20)));
  EXPECT_EQ(bench.predictor().LastFit()->iterations, 2);
  Dense scores;
  for (UserId user = 0; user < 300; ++user) scores.push_back(bench.Probe(user));
  EXPECT_GT(scores[292][296], 4 * scores[292][297]);
  bench.ExpectLists(scores, 5, 1e-5);
}

TEST(ShortestPath, RanksByDistance) {
  std::mt19937 random(7);
  Bench bench("shortest-path");
  bench.Follow(bench.plain().ChangeAtRandom(random, 60, 110, 0));
  Dense scores;
  for (UserId user = 0; user < 60; ++user) {
    scores.emplace_back();
    for (const int hops : bench.plain().HopsFrom(user))
      scores.back().push_back(hops > 0 ? 1.0 / hops : 0);
    ASSERT_EQ(bench.Probe(user), scores.back());
  }
  bench.ExpectLists(scores, 6, 1e-9);
}

}  // namespace
}  // namespace linkloop
