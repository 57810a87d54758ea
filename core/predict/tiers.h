// Users in tiers of equal value, from which a reader takes a few without favouring any in a tier.

#ifndef LINKLOOP_CORE_PREDICT_TIERS_H_
#define LINKLOOP_CORE_PREDICT_TIERS_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/batch.h"

namespace linkloop {

class Tiers {
 public:
  struct Entry {
    double value;    // Positive.
    uint64_t point;  // From Ties::PointOf(), or with another number for the user.
  };

  struct Tier {
    double value;
    uint32_t first;
    uint32_t end;
  };

  Tiers() = default;
  explicit Tiers(std::span<const Entry> entries);

  // By falling value.
  std::span<const Tier> tiers() const { return tiers_; }

  // Calls `visit(user, point)` round the circle from `start`, and says if that always gave true.
  template <typename Visit>
  bool Read(const Tier& tier, uint64_t start, Visit visit) const {
    const uint64_t* const first = points_.data() + tier.first;
    const uint64_t* const end = points_.data() + tier.end;
    const uint64_t* const middle = std::lower_bound(first, end, start);
    const auto take = [&](uint64_t point) { return visit(static_cast<UserId>(point), point); };
    return std::all_of(middle, end, take) && std::all_of(first, middle, take);
  }

 private:
  std::vector<Tier> tiers_;
  std::vector<uint64_t> points_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TIERS_H_
