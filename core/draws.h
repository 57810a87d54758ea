// Random draws as pure functions of their coordinates.
//
// No draw depends on an arm, a thread or an earlier draw, which is what pairs the arms of a
// replicate and makes a run repeatable. XXH3 does the mixing; its values are fixed since 0.8.

#ifndef LINKLOOP_CORE_DRAWS_H_
#define LINKLOOP_CORE_DRAWS_H_

#include <array>
#include <cstdint>

#include "absl/strings/string_view.h"

#define XXH_INLINE_ALL
#include "xxhash.h"

namespace linkloop {

// The numbers enter every draw, so changing one changes every result.
enum class Purpose : uint64_t {
  kAcceptance = 1,
  kTies = 2,
  kSampling = 3,
  kDistanceSources = 4,
  kCommunities = 5,
  kGenerator = 6,
  kTreatment = 7,
  kServingOrder = 8,
  kShuffling = 9,
  kReciprocation = 10,
  kOnward = 11,
  kRewiring = 12,
  kAudience = 13,
  kTestPairs = 14,
  kHoldout = 15,
  kDose = 16,
};

// The stable hash of an id's bytes.
inline uint64_t HashText(absl::string_view text) { return XXH3_64bits(text.data(), text.size()); }

// An endless table of independent draws.
class Draws {
 public:
  explicit Draws(uint64_t key = 0) : key_(key) {}

  uint64_t Bits(uint64_t index) const { return XXH3_64bits_withSeed(&index, sizeof index, key_); }

  // Uniform on (0, 1).
  double Uniform(uint64_t index) const {
    return (static_cast<double>(Bits(index) >> 12) + 0.5) * 0x1p-52;
  }

  // Uniform on 0, ..., bound - 1.
  uint32_t Below(uint32_t bound, uint64_t index) const {
    return static_cast<uint32_t>((static_cast<__uint128_t>(Bits(index)) * bound) >> 64);
  }

  // A table of its own for one user, say.
  Draws For(uint64_t index) const { return Draws(Bits(index)); }

 private:
  uint64_t key_;
};

// All the randomness of one replicate.
struct Chance {
  uint64_t seed = 0;
  uint64_t replicate = 0;

  Draws For(Purpose purpose, uint64_t step = 0) const {
    const std::array<uint64_t, 4> key = {seed, replicate, static_cast<uint64_t>(purpose), step};
    return Draws(XXH3_64bits(key.data(), sizeof key));
  }
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_DRAWS_H_
