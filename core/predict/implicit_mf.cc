// Matrix factorisation for implicit feedback, warm-started from round to round.

#include "core/predict/catalogue.h"
#include "core/predict/factor/factor_scores.h"
#include "core/predict/factor/least_squares.h"

namespace linkloop {
namespace {

class ImplicitMf final : public Predictor {
 public:
  explicit ImplicitMf(const Settings& settings)
      : model_({.rank = static_cast<uint32_t>(settings.Number("rank")),
                .lambda = settings.Number("lambda"),
                .alpha = settings.Number("alpha"),
                .tolerance = settings.Number("tolerance")}) {}

  void Observe(const Graph& /*graph*/, const Change& change) override {
    stale_ = stale_ || !change.touched().empty() || !change.batch().arrivals.empty();
  }

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    if (!stale_ || request.audience.empty()) return absl::OkStatus();
    stale_ = false;
    model_.Fit(graph, request.rules.sampling.For(0));
    scores_.Reset(graph.users(), model_.target_rows(), model_.targets().scale,
                  model_.targets().members);
    return absl::OkStatus();
  }

  void Score(const Graph& /*graph*/, Users users, Serve serve) const override {
    Factors queries(users.size(), model_.target_rows().cols());
    for (Index i = 0; i < queries.rows(); ++i) model_.SourceRow(users[i], queries.row(i).data());
    scores_.Score(queries, serve);
  }

 private:
  LeastSquares model_;
  FactorScores scores_;
  bool stale_ = true;
};

}  // namespace

PredictorKind ImplicitMfKind() {
  return {.name = "implicit-mf",
          .help = "the product of the two users' factors, fitted by alternating least squares",
          .options = {{"rank", "the number of factors", "260", {}, 1, 1000, /*whole=*/true},
                      {"lambda", "the penalty on the factors' squares", "150", {}, 0.01, 1e6},
                      {"alpha", "the extra confidence in a link", "40", {}, 0.01, 1000},
                      {"tolerance",
                       "the least relative gain for which fitting goes on",
                       "0.001",
                       {},
                       1e-7,
                       0.1}},
          .make = [](const Settings& settings) { return std::make_unique<ImplicitMf>(settings); }};
}

}  // namespace linkloop
