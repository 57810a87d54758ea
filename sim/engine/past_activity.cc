#include "sim/engine/past_activity.h"

#include <cmath>

#include "core/sort.h"

namespace linkloop {

PastActivity::PastActivity(std::span<const uint32_t> active_rounds, uint32_t rounds)
    : rounds_(rounds) {
  for (UserId user = 0; user < active_rounds.size(); ++user) {
    if (active_rounds[user] > 0) users_[active_rounds[user]].push_back(user);
    mean_ += static_cast<double>(active_rounds[user]) / rounds;
  }
}

std::vector<UserId> PastActivity::Draw(Draws draws) const {
  std::vector<UserId> active;
  for (const auto& [active_rounds, users] : users_) {
    const Draws gaps = draws.For(active_rounds);
    const double log_idle = std::log1p(-static_cast<double>(active_rounds) / rounds_);
    for (size_t next = 0;; ++next) {
      const double idle = std::log(gaps.Uniform(next)) / log_idle;  // Geometric, once rounded down.
      if (idle >= static_cast<double>(users.size() - next)) break;
      next += static_cast<size_t>(idle);
      active.push_back(users[next]);
    }
  }
  Sort(active);
  return active;
}

}  // namespace linkloop
