// Bounds on one user's sums for the first ranks, where contacts reach so many of those that a bit
// for each rank beats a list.
//
// Each weight is rounded up to a byte, so one SIMD instruction adds it to 32 sums or more. Only the
// few ranks whose bound can get into the list are then summed exactly.

#ifndef LINKLOOP_CORE_PREDICT_TWO_HOP_BOUNDS_H_
#define LINKLOOP_CORE_PREDICT_TWO_HOP_BOUNDS_H_

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace linkloop {

// A bit for each rank.
struct alignas(64) RankSet {
  static constexpr uint32_t kBytes = 128;
  static constexpr uint32_t kRanks = 8 * kBytes;

  void Add(uint32_t rank) { bytes[rank % kBytes] |= 1 << rank / kBytes; }

  std::array<uint8_t, kBytes> bytes{};
};

class TwoHopBounds {
 public:
  static constexpr size_t kMostContacts = 30'000;

  void Clear() { contacts_.clear(); }
  void Add(const RankSet& ranks, double weight) { contacts_.push_back({&ranks, weight, 0}); }

  // Sets the bound of each rank, and returns the least share of it that its sum can be.
  double Bound(double* bounds);

  // The ranks may count from any multiple of kRanks.
  void Sum(std::span<const uint32_t> ranks, std::span<double> sums) const;

  struct Contact {
    const RankSet* ranks;
    double weight;
    uint8_t units;
  };

 private:
  std::vector<Contact> contacts_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TWO_HOP_BOUNDS_H_
