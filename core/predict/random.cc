// Candidates drawn uniformly: the baseline that shows what adding links does by itself.

#include "core/predict/catalogue.h"
#include "core/predict/user_order.h"

namespace linkloop {
namespace {

class Random final : public Predictor {
 public:
  void Prepare(const Graph& graph, Users /*audience*/) override {
    order_.Grow(graph.users());
    withdrawn_ = 0;
  }

  void Withdraw(const Graph& /*graph*/, UserId account) override {
    order_.MoveTo(account, withdrawn_++);
  }

  void Score(const Graph& graph, Shortlist& list) const override {
    // Looking a user up costs a cache miss, so it is done only if some are withdrawn.
    list.FillFrom(
        graph.users() - withdrawn_,
        [&](uint32_t i) { return withdrawn_ == 0 ? i : order_[withdrawn_ + i]; },
        [&](UserId user) { return Draws(list.TieBreak(user)).Uniform(0); });
  }

 private:
  UserOrder order_;  // Those withdrawn first.
  uint32_t withdrawn_ = 0;
};

}  // namespace

PredictorKind RandomKind() {
  return {.name = "random",
          .help = "candidates drawn uniformly",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<Random>(); }};
}

}  // namespace linkloop
