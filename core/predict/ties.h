// How equal scores are ordered.

#ifndef LINKLOOP_CORE_PREDICT_TIES_H_
#define LINKLOOP_CORE_PREDICT_TIES_H_

#include <cstdint>
#include <span>

#include "core/draws.h"
#include "core/graph/graph.h"

namespace linkloop {

// By the draws of one round, unless an order is given.
struct Ties {
  bool fixed() const { return !places.empty(); }

  // A second rule, for long ties that many readers share and none can afford to hash: users stand
  // on a circle, and each reader goes round it from a point of their own. The low half is the user.
  uint64_t PointOf(const Graph& graph, UserId user) const {
    return (fixed() ? places[user] : draws.Bits(~graph.hash(user))) << 32 | user;
  }
  uint64_t StartOf(const Graph& graph, UserId reader) const {
    return fixed() ? 0 : draws.Bits(graph.hash(reader));
  }

  Draws draws;
  std::span<const uint32_t> places;  // By user. The earlier place wins.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TIES_H_
