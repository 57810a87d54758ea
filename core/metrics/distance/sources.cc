#include "core/metrics/distance/sources.h"

#include <bit>

namespace linkloop {

void Sources::AddUsers(const Graph& graph, UserId first_arrival) {
  const auto add_to_band = [&](UserId user, uint64_t draw) {
    bands_[std::bit_width(draw >> 32)].push_back(user);
  };
  for (UserId user = first_arrival; user < graph.users(); ++user) {
    const uint64_t draw = draws_.Bits(graph.hash(user));
    if (sources_.size() < wanted_) {
      by_draw_.emplace(draw, sources_.size());
      sources_.push_back(user);
    } else if (const auto [largest, index] = by_draw_.top(); draw < largest) {
      by_draw_.pop();
      by_draw_.emplace(draw, index);
      add_to_band(std::exchange(sources_[index], user), largest);
    } else {
      add_to_band(user, draw);
    }
  }
}

}  // namespace linkloop
