// A bit-parallel search from a few sources. Its byte a user stays in the cache where the 32 of a
// full set of lanes would not, and most steps bring only a few new sources.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_NARROW_SEARCH_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_NARROW_SEARCH_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/user_set.h"

namespace linkloop {

class NarrowSearch {
 public:
  static constexpr size_t kSources = 8;
  using Counts = std::array<uint32_t, kSources>;

  // False if a distance exceeds `longest`, which is below 255.
  bool Run(const Graph& graph, Users sources, uint8_t longest);

  Users reached() const { return reached_; }

  // Byte i has the distance from source i, or 255.
  uint64_t hops(UserId user) const { return hops_[user]; }

  // By distance, the users at it from each source.
  const std::vector<Counts>& counts() const { return counts_; }

 private:
  void Spread(const Graph& graph);
  void TakeLevel(uint32_t users, uint8_t level);

  std::vector<uint8_t> wave_;  // By user: the sources that arrive at this level.
  UserSet visited_;            // Those users, unless the wave is wide.
  bool wide_ = false;
  std::vector<uint8_t> seen_;
  std::vector<uint64_t> hops_;
  std::vector<std::pair<UserId, uint8_t>> room_;
  std::span<const std::pair<UserId, uint8_t>> frontier_;
  std::vector<UserId> reached_;
  std::vector<Counts> counts_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_NARROW_SEARCH_H_
