#ifndef LINKLOOP_CORE_GRAPH_BATCH_H_
#define LINKLOOP_CORE_GRAPH_BATCH_H_

#include <compare>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace linkloop {

// Users are numbered from 0 in order of arrival.
using UserId = uint32_t;

// Sums of products of degrees fit 63 bits, and a pair of users and two flags fit 64.
inline constexpr uint32_t kMaxUsers = 1'000'000'000;
inline constexpr uint32_t kMaxLinks = 500'000'000;

struct Link {
  UserId source = 0;
  UserId target = 0;

  friend bool operator==(Link, Link) = default;
  friend std::strong_ordering operator<=>(Link, Link) = default;
  template <typename State>
  friend State AbslHashValue(State state, Link link) {
    return State::combine(std::move(state), uint64_t{link.source} << 32 | link.target);
  }
};

// What one step does to a graph, net. Added links are absent from it, removed ones are present,
// and no link is listed twice or joins a user to themselves.
struct Batch {
  // Makes it net, given each link's additions and removals in any order.
  void CancelOut();

  std::span<const uint64_t> arrivals;  // The id hash of each new user.
  std::vector<Link> added;
  std::vector<Link> removed;
  bool reoptimise = false;  // Whether communities are due for a search of the whole graph.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_GRAPH_BATCH_H_
