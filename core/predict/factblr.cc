// Latent factors, biases and a bilinear form in the features, under log loss (Menon and Elkan,
// 2011):
//
//     P(u -> v) = logistic(x_u . y_v + F_u' B F_v + a_u + b_v + c).
//
// It is fitted by AdaGrad to the links and to pairs drawn at random, user by user, so that the
// bilinear form costs one product a user rather than one a pair. The steps come in one order, on
// one thread.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/features.h"
#include "core/predict/catalogue.h"
#include "core/predict/drawn_order.h"
#include "core/predict/factor/blas.h"
#include "core/predict/factor/factor_scores.h"
#include "core/predict/staleness.h"
#include "core/status.h"

namespace linkloop {
namespace {

constexpr double kPairsALink = 5;
constexpr float kRate = 0.3F;
constexpr float kFormRate = 0.02F;
constexpr float kNoise = 0.05F;

// A warm round takes a cold one's epochs times this, times the share of the links that changed.
constexpr double kEpochsPerChange = 2;

using Row = Eigen::RowVectorXf;

class FactBlr final : public Predictor {
 public:
  explicit FactBlr(const Settings& settings)
      : rank_(static_cast<Index>(settings.Number("rank"))),
        lambda_(static_cast<float>(settings.Number("lambda"))),
        epochs_(settings.Number("epochs")),
        warm_(settings.at("warm_start") == "true") {}

  void Observe(const Graph& /*graph*/, const Change& change) override {
    staleness_.Observe(change);
  }

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    LINKLOOP_TRY(PrepareBlas());
    fit_.iterations = 0;
    if (!staleness_.stale()) return absl::OkStatus();
    features_ = request.features != nullptr ? request.features->values.data() : nullptr;
    width_ = request.features != nullptr ? static_cast<Index>(request.features->width) : 0;
    const Draws draws = request.rules.sampling.For(0);
    const bool cold = !warm_ || sources_.rows.rows() == 0;
    if (cold) Forget();
    Grow(graph, draws.For(0), sources_);
    Grow(graph, draws.For(1), targets_);
    const double changed = staleness_.Reset(graph);
    const double epochs = epochs_ * (cold ? 1 : std::min(1.0, kEpochsPerChange * changed));
    fit_.objective = 0;
    while (graph.links() > 0 && fit_.iterations < epochs) {
      if (request.on_iteration)
        request.on_iteration(fit_.iterations, static_cast<uint32_t>(std::ceil(epochs)));
      fit_.objective = RunEpoch(graph, draws.For(2 + fit_.iterations++));
    }
    PrepareScores(graph);
    return absl::OkStatus();
  }

  void Score(const Graph& /*graph*/, Users users, Serve serve) const override {
    Factors queries(users.size(), rank_ + width_);
    for (Index i = 0; i < queries.rows(); ++i) {
      queries.row(i).head(rank_) = sources_.rows.row(users[i]).head(rank_);
      if (width_ > 0) queries.row(i).tail(width_).noalias() = FeaturesOf(users[i]) * form_;
    }
    scores_.Score(queries, serve);
  }

  std::optional<Fit> LastFit() const override { return fit_; }

  void Keep(State& state) override {
    staleness_.Keep(state);
    if (!warm_) return;
    for (Parameters* side : {&sources_, &targets_}) {
      state.KeepMatrix("factors", side->rows);
      state.Keep("history", side->history);
    }
    state.KeepMatrix("form", form_);
    state.KeepMatrix("form_history", form_history_);
    state.Keep("constant", constant_);
    state.Keep("constant_history", constant_history_);
  }

 private:
  struct Parameters {
    Factors rows;                // By user: the factors, and then the bias.
    std::vector<float> history;  // By user: the squares of the gradients so far.
  };

  Eigen::Map<const Row> FeaturesOf(UserId user) const {
    return {features_ + user * width_, width_};
  }

  void Forget() {
    sources_ = targets_ = {};
    form_.setZero(width_, width_);
    form_history_.setConstant(width_, width_, 1);
    constant_ = static_cast<float>(-std::log(kPairsALink));
    constant_history_ = 1;
  }

  void Grow(const Graph& graph, Draws draws, Parameters& side) const {
    const auto known = static_cast<UserId>(side.rows.rows());
    side.rows.conservativeResize(graph.users(), rank_ + 1);
    side.history.resize(graph.users(), 1);
    for (UserId user = known; user < graph.users(); ++user) {
      const Draws own = draws.For(graph.hash(user));
      for (Index i = 0; i < rank_; ++i)
        side.rows(user, i) = kNoise * static_cast<float>(2 * own.Uniform(i) - 1);
      side.rows(user, rank_) = 0;
    }
  }

  // `share` is the part of the user's penalty that this step bears.
  void Step(Parameters& side, UserId user, Row& gradient, float share) const {
    gradient += lambda_ * share * side.rows.row(user);
    side.history[user] += gradient.squaredNorm();
    side.rows.row(user) -= kRate / std::sqrt(side.history[user]) * gradient;
  }

  // Returns the log loss of the pairs, each as it stood before its step.
  double RunEpoch(const Graph& graph, Draws draws) {
    const uint32_t users = graph.users();
    const double pairs_a_user = kPairsALink * graph.links() / users;

    Row query(width_);
    Row own(rank_ + 1);
    Row other(rank_ + 1);
    Row through_form(width_);
    double loss = 0;
    for (const uint64_t key : DrawnOrder(graph, draws)) {
      const auto user = static_cast<UserId>(key);
      const auto source = sources_.rows.row(user);
      if (width_ > 0) query.noalias() = FeaturesOf(user) * form_;
      own.setZero();
      through_form.setZero();
      const auto learn = [&](UserId target, float label) {
        const auto row = targets_.rows.row(target);
        const float sum = source.head(rank_).dot(row.head(rank_)) + query.dot(FeaturesOf(target)) +
                          source[rank_] + row[rank_] + constant_;
        const float error = 1 / (1 + std::exp(-sum)) - label;
        loss -= std::log(std::max(1 - std::abs(error), 1e-7F));
        own.head(rank_) += error * row.head(rank_);
        own[rank_] += error;
        through_form += error * FeaturesOf(target);
        other = error * source;
        other[rank_] = error;
        Step(targets_, target, other,
             static_cast<float>(1 / (graph.degrees(target).in + pairs_a_user)));
      };
      for (const UserId target : graph.out(user)) learn(target, 1);
      const Draws picks = draws.For(key);
      for (int i = 1; i <= pairs_a_user + picks.Uniform(0); ++i) {
        const UserId target = picks.Below(users, i);
        if (target != user && (graph.relation(user, target) & kLinksTo) == 0) learn(target, 0);
      }
      constant_history_ += own[rank_] * own[rank_];
      constant_ -= kRate / std::sqrt(constant_history_) * own[rank_];
      Step(sources_, user, own, 1);
      StepForm(user, through_form);
    }
    return loss;
  }

  void StepForm(UserId user, const Row& gradient) {
    for (Index i = 0; i < width_; ++i) {
      const float feature = FeaturesOf(user)[i];
      if (feature == 0) continue;
      form_history_.row(i).array() += (feature * gradient.array()).square();
      form_.row(i).array() -=
          kFormRate * feature * gradient.array() / form_history_.row(i).array().sqrt();
    }
  }

  void PrepareScores(const Graph& graph) {
    Factors rows(graph.users(), rank_ + width_);
    Adjacency members;
    for (UserId user = 0; user < graph.users(); ++user) {
      rows.row(user).head(rank_) = targets_.rows.row(user).head(rank_);
      rows.row(user).tail(width_) = FeaturesOf(user);
      members.Add(user);
      members.EndList();
    }
    const auto bias = [this](UserId candidate) { return targets_.rows(candidate, rank_); };
    const auto offset = [this](UserId user) { return sources_.rows(user, rank_) + constant_; };
    scores_.Reset(
        graph.users(), rows, std::vector<float>(graph.users(), 1), members,
        {.term = [=](UserId, UserId candidate) { return bias(candidate); },
         .most = bias,
         .score = [=](UserId user, double sum) { return 1 / (1 + std::exp(-sum - offset(user))); },
         .sum = [=](UserId user,
                    double score) { return std::log(score / (1 - score)) - offset(user); }});
  }

  Index rank_;
  float lambda_;
  double epochs_;
  bool warm_;
  Staleness staleness_;
  const float* features_ = nullptr;
  Index width_ = 0;
  Parameters sources_;
  Parameters targets_;
  Factors form_;
  Factors form_history_;
  float constant_ = 0;
  float constant_history_ = 0;
  Fit fit_;
  FactorScores scores_;
};

}  // namespace

PredictorKind FactBlrKind() {
  return {
      .name = "factblr",
      .help = "a logistic model of factors, biases and any features",
      .options = {{"rank", "the number of factors", "30", {}, 1, 1000, /*whole=*/true},
                  {"lambda", "the penalty on the squares of factors and biases", "0.3", {}, 0, 1e6},
                  {"epochs", "the passes of a cold fit", "30", {}, 1, 10'000, /*whole=*/true},
                  WarmStartOption()},
      .make = [](const Settings& settings) { return std::make_unique<FactBlr>(settings); },
      // A user has a row as a source and as a target, and the scores copy the latter twice.
      .bytes_a_factor = 4 * sizeof(float),
      .most_bytes_a_factor = 22};
}

}  // namespace linkloop
