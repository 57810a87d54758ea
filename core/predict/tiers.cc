#include "core/predict/tiers.h"

#include <bit>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/predict/shortlist.h"
#include "core/sort.h"

namespace linkloop {

Tiers::Tiers(std::span<const Entry> entries) {
  // Positive doubles are ordered as their bits are.
  const auto key_of = [](double value) { return ~std::bit_cast<uint64_t>(RoundedScore(value)); };
  std::vector<uint64_t> keys;
  keys.reserve(entries.size());
  for (const Entry& entry : entries) keys.push_back(key_of(entry.value));
  Sort(keys);
  absl::flat_hash_map<uint64_t, uint32_t> tier_of;
  for (uint32_t i = 0; i < keys.size(); ++i) {
    if (i > 0 && keys[i] == keys[i - 1]) continue;
    tier_of[keys[i]] = static_cast<uint32_t>(tiers_.size());
    tiers_.push_back({std::bit_cast<double>(~keys[i]), i, i});
  }
  points_ = std::move(keys);
  for (const auto [value, point] : entries) points_[tiers_[tier_of[key_of(value)]].end++] = point;
  for (const Tier& tier : tiers_)
    Sort(std::span(points_).subspan(tier.first, tier.end - tier.first));
}

}  // namespace linkloop
