// Candidates drawn uniformly: the baseline that shows what adding links does by itself.

#include "core/predict/catalogue.h"

namespace linkloop {
namespace {

class Random final : public Predictor {
 public:
  void Score(const Graph& graph, Shortlist& list) const override {
    list.FillFrom(
        graph.users(), [](UserId user) { return user; },
        [&](UserId user) { return Draws(list.TieBreak(user)).Uniform(0); });
  }
};

}  // namespace

PredictorKind RandomKind() {
  return {.name = "random",
          .help = "candidates drawn uniformly",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<Random>(); }};
}

}  // namespace linkloop
