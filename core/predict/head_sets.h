// Each contact's targets among the first ranks, where contacts reach so many of those that a bit
// for each rank beats a list.

#ifndef LINKLOOP_CORE_PREDICT_HEAD_SETS_H_
#define LINKLOOP_CORE_PREDICT_HEAD_SETS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace linkloop {

// A bit for each rank of one part of the head.
struct alignas(64) RankSet {
  static constexpr uint32_t kBytes = 64;
  static constexpr uint32_t kRanks = 8 * kBytes;

  void Add(uint32_t rank) { bytes[rank % kBytes] |= 1 << rank / kBytes; }

  std::array<uint8_t, kBytes> bytes{};
};

// Contacts go by number. Number 0 has no targets and no weight.
class HeadSets {
 public:
  static constexpr uint8_t kMostUnits = 63;

  // Every contact but the first must then be given to Fill().
  void Reset(uint32_t parts, std::vector<double> weights) {
    parts_ = parts;
    weights_ = std::move(weights);
    if (parts == 0) return;
    const auto [least, most] = std::ranges::minmax(std::span(weights_).subspan(1));
    exact_ = least == most;
    unit_ = exact_ ? most : most / (kMostUnits - 1);
    units_.resize(weights_.size());
    for (size_t contact = 1; contact < units_.size(); ++contact)
      units_[contact] = exact_ ? 1 : static_cast<uint8_t>(weights_[contact] / unit_ + 1);
    sets_.resize(std::max(sets_.size(), parts * weights_.size()));
    Fill(0, {});
  }

  void Fill(uint32_t contact, std::span<const uint32_t> ranks) {
    RankSet* const sets = &sets_[contact];
    const size_t stride = weights_.size();
    for (uint32_t part = 0; part < parts_; ++part) sets[part * stride] = {};
    for (const uint32_t rank : ranks)
      sets[rank / RankSet::kRanks * stride].Add(rank % RankSet::kRanks);
  }

  uint32_t parts() const { return parts_; }
  const RankSet* part(uint32_t first_rank) const {
    return &sets_[first_rank / RankSet::kRanks * weights_.size()];
  }

  // Each weight is also kept as a number of units, rounded up unless that is exact.
  const double* weights() const { return weights_.data(); }
  const uint8_t* units() const { return units_.data(); }
  double unit() const { return unit_; }
  bool exact() const { return exact_; }

 private:
  uint32_t parts_ = 0;
  std::vector<RankSet> sets_;
  std::vector<double> weights_;
  std::vector<uint8_t> units_;
  double unit_ = 0;
  bool exact_ = false;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_HEAD_SETS_H_
