// The predictors that fit a matrix of low rank to the links, all with one solver.
//
// The nuclear norm of a matrix is the least (|X|^2 + |Y|^2) / 2 over its factorisations X Y'. So
//
//     1/2 sum_links w_j (M_ij - 1)^2 + alpha/2 sum_others M_ij^2 + lambda |M|_*,
//
// which CBCF minimises, is alpha / 2 times the objective of implicit-mf with the confidence
// w_j / alpha and the penalty lambda / alpha. SPLR's low-rank step is that with alpha = w_j = 1.

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "core/features.h"
#include "core/predict/catalogue.h"
#include "core/predict/factor/blas.h"
#include "core/predict/factor/clusters.h"
#include "core/predict/factor/factor_scores.h"
#include "core/predict/factor/least_squares.h"
#include "core/predict/factor/spectral_features.h"
#include "core/predict/staleness.h"
#include "core/status.h"

namespace linkloop {
namespace {

struct Problem {
  double lambda = 0;
  double confidence = 1;
  double scale = 1;  // From the solver's objective to the predictor's.
  std::vector<float> weights{};
  BeyondProduct beyond{};
};

class LowRank : public Predictor {
 public:
  explicit LowRank(Settings settings) : settings_(std::move(settings)) {}

  void Observe(const Graph& /*graph*/, const Change& change) final { staleness_.Observe(change); }

  absl::Status Prepare(const Graph& graph, const Request& request) final {
    LINKLOOP_TRY(PrepareBlas());
    sweeps_ = 0;
    if (!staleness_.stale()) return absl::OkStatus();
    scores_ = {};
    if (!warm()) solver_ = {};
    Problem problem = Pose(graph, request, staleness_.Reset(graph));
    const LeastSquares::Options options = {static_cast<uint32_t>(Number("rank")), problem.lambda,
                                           problem.confidence, Number("tolerance")};
    solver_.Fit(graph, options, problem.weights, request.rules.sampling.For(0), [&](uint32_t done) {
      if (request.on_iteration) request.on_iteration(done, std::nullopt);
    });
    sweeps_ = solver_.sweeps();
    objective_ = problem.scale * solver_.objective();
    problem.beyond.trusts = std::bind_front(&LeastSquares::Trusts, &solver_);
    scores_.Reset(graph.users(), solver_.target_rows(), solver_.targets().scale,
                  solver_.targets().members, std::move(problem.beyond));
    return absl::OkStatus();
  }

  void Score(const Graph& /*graph*/, Users users, Serve serve) const final {
    Factors queries(users.size(), solver_.target_rows().cols());
    for (Index i = 0; i < queries.rows(); ++i) solver_.SourceRow(users[i], queries.row(i).data());
    scores_.Score(queries, serve);
  }

  std::optional<Fit> LastFit() const final { return Fit{sweeps_, objective_}; }

  void Keep(State& state) override {
    staleness_.Keep(state);
    if (warm()) solver_.Keep(state);
  }

 protected:
  const Settings& settings() const { return settings_; }
  double Number(const std::string& name) const { return settings_.Number(name); }
  bool warm() const { return settings_.at("warm_start") == "true"; }

  // Unless it is given, `times` the singular value that noise of this weight would reach.
  double Lambda(const Graph& graph, double times, double alpha) const {
    if (settings_.contains("lambda")) return Number("lambda");
    double in = 0;
    double out = 0;
    for (UserId user = 0; user < graph.users(); ++user) {
      in += std::pow(graph.degrees(user).in, 2);
      out += std::pow(graph.degrees(user).out, 2);
    }
    return times *
           std::sqrt(std::max(1.0, alpha * std::sqrt(in * out) / std::max(1U, graph.links())));
  }

 private:
  // `changed` is the share of the links that has, since the last call.
  virtual Problem Pose(const Graph& graph, const Request& request, double changed) = 0;

  Settings settings_;
  LeastSquares solver_;
  FactorScores scores_;
  Staleness staleness_;
  uint32_t sweeps_ = 0;
  double objective_ = 0;
};

class ImplicitMf final : public LowRank {
 public:
  using LowRank::LowRank;

 private:
  Problem Pose(const Graph& /*graph*/, const Request& /*request*/, double /*changed*/) override {
    return {.lambda = Number("lambda"), .confidence = 1 + Number("alpha")};
  }
};

class Splr final : public LowRank {
 public:
  using LowRank::LowRank;

 private:
  Problem Pose(const Graph& graph, const Request& /*request*/, double /*changed*/) override {
    const double gamma = Number("gamma");
    const auto shrunk = [=](UserId, double sum) { return sum - std::clamp(sum, -gamma, gamma); };
    return {
        .lambda = Lambda(graph, 1, 1),
        .scale = 0.5,
        .beyond = {.score = shrunk, .sum = [=](UserId, double score) { return score + gamma; }}};
  }
};

class Cbcf final : public LowRank {
 public:
  using LowRank::LowRank;

  void Keep(State& state) override {
    LowRank::Keep(state);
    state.Keep("draws", draws_);
    if (warm()) spectrum_.Keep(state);
  }

 private:
  Problem Pose(const Graph& graph, const Request& request, double changed) override {
    const double alpha = Number("alpha");
    Problem problem = {
        .lambda = Lambda(graph, 2, alpha) / alpha, .confidence = 1 / alpha, .scale = alpha / 2};
    const bool calibrates = settings().at("weights") == "clusters";
    const auto gamma = static_cast<float>(settings().contains("gamma") ? Number("gamma") : 0);
    if (!calibrates && gamma == 0) return problem;

    // The sample is the same from round to round, so that the weights change only with the graph.
    if (draws_.empty()) draws_ = {request.rules.sampling.For(1)};
    clusters_.emplace(graph, FeaturesOf(graph, request, changed));
    if (calibrates) problem.weights = LinkWeights(graph, clusters_->Shares(draws_.front()));
    if (gamma > 0) {
      problem.beyond.term = [this, gamma](UserId i, UserId j) {
        return gamma * clusters_->Margin(i, j);
      };
      problem.beyond.most = [this, gamma](UserId j) {
        return gamma * clusters_->GreatestMargin(j);
      };
    } else {
      clusters_.reset();
      embedding_ = {};
    }
    return problem;
  }

  FactorView FeaturesOf(const Graph& graph, const Request& request, double changed) {
    if (request.features != nullptr && !request.features->empty()) {
      return {request.features->values.data(), graph.users(),
              static_cast<Index>(request.features->width)};
    }
    if (!warm()) spectrum_ = {};
    embedding_ = spectrum_.Of(graph, changed, draws_.front().For(0));
    return Rows(embedding_, 0, embedding_.rows());
  }

  std::vector<Draws> draws_;  // Those of the first round, once it has come.
  SpectralFeatures spectrum_;
  Factors embedding_;
  std::optional<Clusters> clusters_;
};

template <typename Model>
PredictorKind LowRankKind(const char* name, const char* help, const char* rank,
                          const char* tolerance, std::vector<PredictorOption> options) {
  options.insert(options.begin(), {"rank", "the most factors", rank, {}, 1, 1000, /*whole=*/true});
  options.push_back(
      {"tolerance", "the least relative gain for which fitting goes on", tolerance, {}, 1e-7, 0.1});
  options.push_back(WarmStartOption());
  return {.name = name,
          .help = help,
          .options = std::move(options),
          .make = [](const Settings& settings) { return std::make_unique<Model>(settings); },
          // Twins share their rows. Measured: 1.6 bytes on a Twitter log, where most users are
          // twins, and 13 on a random graph, where none are.
          .bytes_a_factor = 1,
          .most_bytes_a_factor = 14};
}

PredictorOption NuclearPenalty() {
  return {"lambda", "the penalty on the nuclear norm, if not from the degrees", "", {}, 0.01, 1e6};
}

PredictorKind CbcfKindWith(const char* name, const char* help, std::vector<PredictorOption> more) {
  more.insert(more.begin(),
              {NuclearPenalty(),
               {"alpha", "the weight of a pair that is no link", "0.1", {}, 1e-4, 0.2},
               {"weights", "of links", "clusters", {"clusters", "uniform"}}});
  return LowRankKind<Cbcf>(name, help, "64", "0.0001", std::move(more));
}

}  // namespace

PredictorOption WarmStartOption() {
  return {
      "warm_start", "whether a round starts from the last one's fit", "true", {"true", "false"}};
}

PredictorKind ImplicitMfKind() {
  return LowRankKind<ImplicitMf>(
      "implicit-mf", "the product of the two users' factors, from implicit feedback", "260",
      "0.001",
      {{"lambda", "the penalty on the factors' squares", "150", {}, 0.01, 1e6},
       {"alpha", "the extra confidence in a link", "40", {}, 0.01, 1000}});
}

PredictorKind SplrKind() {
  return LowRankKind<Splr>(
      "splr", "a sparse and low-rank estimate of the adjacency matrix", "64", "0.0001",
      {NuclearPenalty(), {"gamma", "the penalty on each entry's size", "0.0001", {}, 0, 1}});
}

PredictorKind CbcfKind() {
  return CbcfKindWith("cbcf", "matrix completion, with links weighted by clusters of features", {});
}

PredictorKind CbcfPlusKind() {
  PredictorKind kind =
      CbcfKindWith("cbcf-plus", "cbcf, plus how far the user lies within the candidate's cluster",
                   {{"gamma", "the weight of that", "0.1", {}, 0, 100}});
  kind.needs_features = true;
  return kind;
}

}  // namespace linkloop
