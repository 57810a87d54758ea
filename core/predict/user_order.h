#ifndef LINKLOOP_CORE_PREDICT_USER_ORDER_H_
#define LINKLOOP_CORE_PREDICT_USER_ORDER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "core/graph/batch.h"
#include "core/state.h"

namespace linkloop {

// All users in a row, in which any two can change places in constant time.
class UserOrder {
 public:
  UserId operator[](uint32_t place) const { return order_[place]; }

  // Appends newcomers, until there are this many users.
  void Grow(uint32_t users) {
    for (auto user = static_cast<UserId>(order_.size()); user < users; ++user) {
      order_.push_back(user);
      place_.push_back(user);
    }
  }

  // Whoever is there takes the user's place.
  void MoveTo(UserId user, uint32_t place) {
    const UserId displaced = order_[place];
    std::swap(order_[place], order_[place_[user]]);
    std::swap(place_[displaced], place_[user]);
  }

  void Keep(State& state) {
    state.Keep("order", order_);
    place_.resize(order_.size());
    for (uint32_t place = 0; place < order_.size(); ++place) place_[order_[place]] = place;
  }

 private:
  std::vector<UserId> order_;
  std::vector<uint32_t> place_;  // By user.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_USER_ORDER_H_
