// The candidates with the most in-links.
//
// Users are kept in order of falling in-degree. A degree that moves by one swaps its user across
// the edge of their tier, so the order costs constant time a link and a list reads only its top.

#include <utility>

#include "core/predict/catalogue.h"

namespace linkloop {
namespace {

class Popularity final : public Predictor {
 public:
  void Observe(const Graph& graph, const Change& change) override {
    for (auto user = static_cast<UserId>(order_.size()); user < graph.users(); ++user) {
      order_.push_back(user);
      place_.push_back(user);
    }
    for (const Touch& touch : change.touched()) {
      const uint32_t degree = graph.degrees(touch.user).in;
      if (above_.size() <= degree) above_.resize(degree + 1);
      for (uint32_t d = touch.before.in; d < degree; ++d) MoveTo(touch.user, above_[d]++);
      for (uint32_t d = touch.before.in; d > degree; --d) MoveTo(touch.user, --above_[d - 1]);
    }
  }

  void Score(const Graph& graph, Shortlist& list) const override {
    for (uint32_t first = 0; first < above_.front() && list.room() > 0;) {
      const uint32_t degree = graph.degrees(order_[first]).in;
      const uint32_t end = above_[degree - 1];
      list.FillFrom(
          end - first, [&](uint32_t i) { return order_[first + i]; },
          [&](UserId) { return degree; });
      first = end;
    }
  }

 private:
  void MoveTo(UserId user, uint32_t place) {
    const UserId displaced = order_[place];
    std::swap(order_[place], order_[place_[user]]);
    std::swap(place_[displaced], place_[user]);
  }

  std::vector<UserId> order_;
  std::vector<uint32_t> place_;        // By user, in `order_`.
  std::vector<uint32_t> above_ = {0};  // By degree: how many users have a greater one.
};

}  // namespace

PredictorKind PopularityKind() {
  return {.name = "popularity",
          .help = "the candidate's number of in-links",
          .options = {},
          .make = [](const Settings&) { return std::make_unique<Popularity>(); }};
}

}  // namespace linkloop
