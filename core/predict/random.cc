// Candidates drawn uniformly: the baseline that shows what adding links does by itself.

#include "core/predict/catalogue.h"
#include "core/predict/user_order.h"

namespace linkloop {
namespace {

class Random final : public UserByUser {
 public:
  absl::Status Prepare(const Graph& graph, const Request& /*request*/) override {
    order_.Grow(graph.users());
    withdrawn_ = 0;
    return absl::OkStatus();
  }

  void Withdraw(const Graph& /*graph*/, UserId account) override {
    order_.MoveTo(account, withdrawn_++);
  }

  void Keep(State& state) override { order_.Keep(state); }

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    const auto score = [&](UserId user) { return Draws(list.Draw(user)).Uniform(0); };
    if (list.Answer(score)) return;
    // Looking a user up costs a cache miss, so it is done only if some are withdrawn.
    list.FillFrom(
        graph.users() - withdrawn_,
        [&](uint32_t i) { return withdrawn_ == 0 ? i : order_[withdrawn_ + i]; }, score);
  }
  UserOrder order_;  // Those withdrawn first.
  uint32_t withdrawn_ = 0;
};

}  // namespace

PredictorKind RandomKind() {
  return {.name = "random",
          .help = "candidates drawn uniformly",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<Random>(); },
          .symmetric = true,
          .fills_lists = true};
}

}  // namespace linkloop
