// The number of links, either way, between each pair of communities that has any.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_BRIDGES_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_BRIDGES_H_

#include <algorithm>
#include <cstdint>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "core/metrics/community/tally.h"

namespace linkloop {

class Bridges {
 public:
  int64_t between(Label a, Label b) const {
    const auto found = links_.find(Pair(a, b));
    return found == links_.end() ? 0 : found->second;
  }

  // `links` may be negative. Links within one community are not counted.
  void Add(Label a, Label b, int32_t links) {
    if (a == b) return;
    const auto entry = links_.try_emplace(Pair(a, b)).first;
    entry->second += links;
    if (entry->second == 0) links_.erase(entry);
  }

  // Follows a node that changes community. `tally` has its links by the label at their other end.
  void Move(Label from, Label to, std::span<const Arc> tally) {
    for (const auto [label, links] : tally) {
      Add(from, label, -static_cast<int32_t>(links));
      Add(to, label, static_cast<int32_t>(links));
    }
  }

 private:
  static uint64_t Pair(Label a, Label b) { return uint64_t{std::min(a, b)} << 32 | std::max(a, b); }

  absl::flat_hash_map<uint64_t, int32_t> links_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_BRIDGES_H_
