// The candidates with the most in-links.
//
// Users are kept in order of falling in-degree. A degree that moves by one swaps its user across
// the edge of their tier, so the order costs constant time a link and a list reads only its top.

#include <algorithm>
#include <functional>
#include <vector>

#include "core/predict/catalogue.h"
#include "core/predict/user_order.h"

namespace linkloop {
namespace {

class Popularity final : public UserByUser {
 public:
  void Observe(const Graph& graph, const Change& change) override {
    order_.Grow(graph.users());
    for (const Touch& touch : change.touched()) {
      const uint32_t degree = graph.degrees(touch.user).in;
      if (above_.size() <= degree) above_.resize(degree + 1);
      for (uint32_t d = touch.before.in; d < degree; ++d) order_.MoveTo(touch.user, above_[d]++);
      for (uint32_t d = touch.before.in; d > degree; --d)
        order_.MoveTo(touch.user, --above_[d - 1]);
    }
  }

  absl::Status Prepare(const Graph& graph, const Request& /*request*/) override {
    tiers_.clear();
    for (uint32_t first = 0; first < above_.front(); first = tiers_.back().end) {
      const uint32_t degree = graph.degrees(order_[first]).in;
      tiers_.push_back({degree, first, above_[degree - 1]});
    }
    return absl::OkStatus();
  }

  void Withdraw(const Graph& graph, UserId account) override {
    const uint32_t degree = graph.degrees(account).in;
    if (degree == 0) return;
    const auto tier = std::ranges::lower_bound(tiers_, degree, std::greater(), &Tier::degree);
    order_.MoveTo(account, tier->first++);
    if (tier->first == tier->end) tiers_.erase(tier);
  }

  void Keep(State& state) override {
    order_.Keep(state);
    state.Keep("above", above_);
  }

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    if (list.Answer([&](UserId user) { return graph.degrees(user).in; })) return;
    for (auto tier = tiers_.begin(); tier != tiers_.end() && list.room() > 0; ++tier) {
      list.FillFrom(
          tier->end - tier->first, [&](uint32_t i) { return order_[tier->first + i]; },
          [&](UserId) { return tier->degree; });
    }
  }

  // The places of the users of one degree who can still be shown in this round.
  struct Tier {
    uint32_t degree;
    uint32_t first;
    uint32_t end;
  };

  UserOrder order_;
  std::vector<uint32_t> above_ = {0};  // By degree: how many users have a greater one.
  std::vector<Tier> tiers_;
};

}  // namespace

PredictorKind PopularityKind() {
  return {.name = "popularity",
          .help = "the candidate's number of in-links",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<Popularity>(); },
          .fills_lists = true};
}

}  // namespace linkloop
