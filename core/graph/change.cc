#include "core/graph/change.h"

#include <utility>

#include "core/sort.h"

namespace linkloop {

void Change::Reset(Batch batch, const Graph& graph) {
  batch_ = std::move(batch);
  std::vector<uint64_t> keys;  // The user, then the bits of a LinkEnd.
  keys.reserve(2 * (batch_.added.size() + batch_.removed.size()));
  const auto list_ends = [&](const std::vector<Link>& links, uint32_t added) {
    for (const auto [source, target] : links) {
      keys.push_back(uint64_t{source} << 32 | target << 2 | added);
      keys.push_back(uint64_t{target} << 32 | source << 2 | 2 | added);
    }
  };
  list_ends(batch_.added, 1);
  list_ends(batch_.removed, 0);
  Sort(keys);

  touched_.clear();
  ends_.resize(keys.size());
  touch_of_.resize(graph.users());
  for (uint32_t i = 0; i < keys.size(); ++i) {
    const auto user = static_cast<UserId>(keys[i] >> 32);
    if (touched_.empty() || touched_.back().user != user) {
      touch_of_[user] = static_cast<uint32_t>(touched_.size());
      touched_.push_back({user, graph.degrees(user), i, 0});
    }
    ++touched_.back().end_count;
    ends_[i] = {static_cast<uint32_t>(keys[i])};
  }
}

}  // namespace linkloop
