#include "core/graph/batch.h"

#include "absl/container/flat_hash_map.h"

namespace linkloop {

void Batch::CancelOut() {
  if (removed.empty() || added.empty()) return;
  absl::flat_hash_map<Link, uint32_t> removals(removed.size());
  for (const Link link : removed) ++removals[link];
  const auto take = [&](Link link) {
    const auto found = removals.find(link);
    if (found == removals.end() || found->second == 0) return false;
    --found->second;
    return true;
  };
  if (std::erase_if(added, take) > 0)
    std::erase_if(removed, [&](Link link) { return !take(link); });
}

}  // namespace linkloop
