// The users whose contacts are most like one user's, by cosine, exactly.
//
// Counting shared contacts costs all the followers of each contact, which around a hub is
// quadratic. So a hub's followers are kept in tiers by their number of contacts. That number bounds
// the cosine of anyone who shares only hubs, and within a tier they stand in the order in which
// ties fall, so reading can stop at the first who could not get in.

#ifndef LINKLOOP_CORE_PREDICT_NEAREST_H_
#define LINKLOOP_CORE_PREDICT_NEAREST_H_

#include <cstdint>
#include <vector>

#include "core/graph/adjacency.h"
#include "core/graph/graph.h"
#include "core/predict/tiers.h"
#include "core/predict/ties.h"

namespace linkloop {

struct Near {
  UserId user;
  uint32_t shared;
};

class Nearest {
 public:
  // A user's contacts are this side of them.
  Nearest(const Graph& graph, Side side, uint32_t count, Ties ties);

  // Up to `count` others who share a contact, in no order. They last until the thread's next call.
  std::span<const Near> To(UserId user) const;

 private:
  class Search;

  const Graph& graph_;
  Side side_;
  uint32_t count_;
  Ties ties_;
  size_t least_hub_followers_;
  std::vector<uint32_t> contacts_;  // By user: how many.
  std::vector<uint64_t> points_;    // By user.
  std::vector<Tiers> followers_;    // By hub. Hubs are numbered from the smallest.
  Adjacency hubs_;                  // By user: those among their contacts.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_NEAREST_H_
