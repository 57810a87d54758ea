// Bounds on one user's sums for one part of a dense head.
//
// In units, one SIMD instruction adds the weights of four contacts to 32 sums or more. Only the few
// ranks whose bound can get into the list are then summed exactly.

#ifndef LINKLOOP_CORE_PREDICT_TWO_HOP_BOUNDS_H_
#define LINKLOOP_CORE_PREDICT_TWO_HOP_BOUNDS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/predict/head_sets.h"

namespace linkloop {

class TwoHopBounds {
 public:
  static constexpr size_t kGroup = 4;
  static constexpr size_t kMostContacts = UINT16_MAX;

  // `contacts` are padded to whole groups with the number 0.
  TwoHopBounds(const HeadSets& sets, std::span<const uint32_t> contacts, uint32_t first_rank);

  // Takes a rank of any part out of the running.
  void Bar(uint32_t rank) { totals_[std::min(rank - first_, RankSet::kRanks)] = 0; }

  // Writes the part's bounds, which are its sums if the sets are exact.
  void Copy(double* bounds) const;

  // Takes out a dozen or so ranks with the highest bounds, but none whose bound is below `least`.
  void TakeHighest(double least, std::vector<uint32_t>& ranks);

  void Sum(std::span<const uint32_t> ranks, std::span<double> sums) const;

 private:
  const HeadSets& sets_;
  std::span<const uint32_t> contacts_;
  uint32_t first_;
  // In units. The greatest value stands for any that is greater, and the last entry for no rank.
  alignas(64) std::array<uint16_t, RankSet::kRanks + 1> totals_{};
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TWO_HOP_BOUNDS_H_
