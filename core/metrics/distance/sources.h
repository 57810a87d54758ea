// The users in order of a random draw, from which distances are sampled.
//
// The sources are the users with the smallest draws, so every arm of a replicate has the same ones,
// they are a uniform sample at every step, and they change slowly as users arrive.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_SOURCES_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_SOURCES_H_

#include <array>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"

namespace linkloop {

class Sources {
 public:
  static constexpr size_t kBands = 33;

  Sources(uint32_t wanted, Draws draws) : wanted_(wanted), draws_(draws) {}

  // Takes the graph's users from `first_arrival` on.
  void AddUsers(const Graph& graph, UserId first_arrival);

  // A newcomer takes the place of the source whom they displace.
  Users users() const { return sources_; }

  // The users who are not sources, by the highest bit of their draw. So each band holds about as
  // many users as all before it, and the sources with the first few bands are a uniform sample too.
  Users band(size_t index) const { return bands_[index]; }

 private:
  uint32_t wanted_;
  Draws draws_;
  std::vector<UserId> sources_;
  std::priority_queue<std::pair<uint64_t, uint32_t>> by_draw_;  // With the index in `sources_`.
  std::array<std::vector<UserId>, kBands> bands_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_SOURCES_H_
