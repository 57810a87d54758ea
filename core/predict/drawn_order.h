#ifndef LINKLOOP_CORE_PREDICT_DRAWN_ORDER_H_
#define LINKLOOP_CORE_PREDICT_DRAWN_ORDER_H_

#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/sort.h"

namespace linkloop {

// All users in order of their draw. The low half of each key is the user.
inline std::vector<uint64_t> DrawnOrder(const Graph& graph, Draws draws) {
  std::vector<uint64_t> keys(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    keys[user] = draws.Bits(graph.hash(user)) << 32 | user;
  }
  Sort(keys);
  return keys;
}

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_DRAWN_ORDER_H_
