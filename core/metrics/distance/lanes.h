// Distances are computed from 256 sources at once, each in a lane of its own.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_LANES_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_LANES_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/graph/batch.h"

namespace linkloop {

inline constexpr size_t kLanes = 256;

// One bit a lane.
struct LaneSet {
  std::array<uint64_t, kLanes / 64> words{};

  static LaneSet Of(size_t lane) {
    LaneSet set;
    set.words[lane / 64] = uint64_t{1} << lane % 64;
    return set;
  }

  bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }

  bool has(size_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }

  // Requires any().
  size_t first() const {
    size_t word = 0;
    while (words[word] == 0) ++word;
    return 64 * word + std::countr_zero(words[word]);
  }

  void Add(const LaneSet& other) {
    for (size_t i = 0; i < words.size(); ++i) words[i] |= other.words[i];
  }

  void Remove(const LaneSet& other) {
    for (size_t i = 0; i < words.size(); ++i) words[i] &= ~other.words[i];
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    // Most words are empty, and a branch on each would often be mispredicted.
    uint32_t left = 0;
    for (size_t i = 0; i < words.size(); ++i) left |= (words[i] != 0 ? 1 : 0) << i;
    for (; left != 0; left &= left - 1) {
      const size_t i = std::countr_zero(left);
      uint64_t bits = words[i];
      do {
        visit(64 * i + std::countr_zero(bits));
      } while ((bits &= bits - 1) != 0);
    }
  }
};

// Some lanes' searches reaching a user.
struct Visit {
  LaneSet lanes;
  UserId user = 0;
};
using Frontier = std::vector<Visit>;

// One user's distance from the source of each lane.
struct alignas(64) HopRow {
  static constexpr uint8_t kUnreached = 255;

  constexpr HopRow() { hops.fill(kUnreached); }

  void Prefetch() const {
    for (size_t lane = 0; lane < kLanes; lane += 64) __builtin_prefetch(&hops[lane]);
  }

  std::array<uint8_t, kLanes> hops{};
};

using LaneCounts = std::array<uint32_t, kLanes>;

// Over the pairs that have a path, from one source or from many.
struct PathSums {
  friend bool operator==(const PathSums&, const PathSums&) = default;

  void Add(const PathSums& other, double weight = 1) {
    pairs += weight * other.pairs;
    hops += weight * other.hops;
    reciprocal += weight * other.reciprocal;
    longest = std::max(longest, other.longest);
  }

  double pairs = 0;
  double hops = 0;        // The sum of the distances.
  double reciprocal = 0;  // The sum of 1 / distance.
  uint32_t longest = 0;   // The greatest distance.
};

// What the source of each lane reaches, itself left out.
class Reach {
 public:
  // Takes the number of users at `distance` in each lane. Distances come in ascending order.
  void Add(uint32_t distance, const LaneCounts& counts) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const double users = static_cast<int32_t>(counts[lane]);
      pairs_[lane] += counts[lane];
      hops_[lane] += users * distance;
      reciprocal_[lane] += users * (1.0 / distance);
      longest_[lane] = counts[lane] > 0 ? distance : longest_[lane];
    }
  }

  PathSums SumsOf(size_t lane) const {
    return {static_cast<double>(pairs_[lane]), hops_[lane], reciprocal_[lane], longest_[lane]};
  }

  uint32_t longest() const { return std::ranges::max(longest_); }

 private:
  LaneCounts pairs_{};
  std::array<double, kLanes> hops_{};
  std::array<double, kLanes> reciprocal_{};
  LaneCounts longest_{};
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_LANES_H_
