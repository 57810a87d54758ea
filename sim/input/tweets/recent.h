#ifndef LINKLOOP_SIM_INPUT_TWEETS_RECENT_H_
#define LINKLOOP_SIM_INPUT_TWEETS_RECENT_H_

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace linkloop {

// A map that holds the last `count` keys that were written at least, and twice as many at most.
template <typename Value>
class Recent {
 public:
  explicit Recent(size_t count) : count_(count) {}

  // The value that a new key starts with if there is none.
  Value Find(uint64_t key) const {
    for (const auto* map : {&newer_, &older_}) {
      if (const auto found = map->find(key); found != map->end()) return found->second;
    }
    return {};
  }

  Value& operator[](uint64_t key) {
    if (newer_.size() >= count_) older_ = std::exchange(newer_, {});
    const auto [entry, is_new] = newer_.try_emplace(key);
    if (const auto old = older_.find(key); is_new && old != older_.end())
      entry->second = old->second;
    return entry->second;
  }

 private:
  size_t count_;
  absl::flat_hash_map<uint64_t, Value> newer_;
  absl::flat_hash_map<uint64_t, Value> older_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TWEETS_RECENT_H_
