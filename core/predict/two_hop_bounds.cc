#include "core/predict/two_hop_bounds.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/predict/two_hop_bounds.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/cache_control.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Adds to the totals of all ranks. The contacts' units must sum to at most 255.
void AddUnits(std::span<const TwoHopBounds::Contact> contacts, uint16_t* HWY_RESTRICT totals) {
  const hn::CappedTag<int8_t, 64> d;
  HWY_ALIGN std::array<int8_t, RankSet::kRanks> sums;
  for (size_t byte = 0; byte < RankSet::kBytes; byte += hn::Lanes(d)) {
    // Vectors cannot be put in an array on every processor.
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    const auto for_each_bit = [&](auto use) HWY_ATTR {
      use(s7, 7), use(s6, 6), use(s5, 5), use(s4, 4), use(s3, 3), use(s2, 2), use(s1, 1),
          use(s0, 0);
    };
    for (const TwoHopBounds::Contact& contact : contacts) {
      auto bits = hn::Load(d, reinterpret_cast<const int8_t*>(&contact.ranks->bytes[byte]));
      const auto units = hn::Set(d, static_cast<int8_t>(contact.units));
      for_each_bit([&](auto& sum, size_t /*bit*/) HWY_ATTR {
        // Highway 1.0.3's IfNegativeThenElse() is wrong for bytes under SSSE3.
        sum = hn::IfThenElse(hn::Lt(bits, hn::Zero(d)), hn::Add(sum, units), sum);
        bits = hn::Add(bits, bits);
      });
    }
    for_each_bit([&](auto& sum, size_t bit)
                     HWY_ATTR { hn::Store(sum, d, &sums[bit * RankSet::kBytes + byte]); });
  }
  for (size_t rank = 0; rank < RankSet::kRanks; ++rank)
    totals[rank] += static_cast<uint8_t>(sums[rank]);
}

void BoundsOf(std::span<const TwoHopBounds::Contact> contacts, double unit,
              double* HWY_RESTRICT bounds) {
  std::array<uint16_t, RankSet::kRanks> totals{};
  for (size_t first = 0, last = 0; first < contacts.size(); first = last) {
    for (int units = 0; last < contacts.size() && (units += contacts[last].units) <= 255; ++last) {
      const RankSet& soon = *contacts[std::min(last + 12, contacts.size() - 1)].ranks;
      hwy::Prefetch(&soon.bytes.front());
      hwy::Prefetch(&soon.bytes.back());
    }
    AddUnits(contacts.subspan(first, last - first), totals.data());
  }
  for (size_t rank = 0; rank < RankSet::kRanks; ++rank) bounds[rank] = totals[rank] * unit;
}

// For up to 16 ranks. Byte shuffles bring their bits of a set side by side.
void SumRanks(std::span<const TwoHopBounds::Contact> contacts, std::span<const uint32_t> ranks,
              double* HWY_RESTRICT sums) {
  constexpr size_t kWidth = 16;
  HWY_ALIGN std::array<uint8_t, RankSet::kBytes> picks;
  HWY_ALIGN std::array<uint8_t, kWidth> bits{};
  HWY_ALIGN std::array<uint64_t, kWidth> places{};
  HWY_ALIGN std::array<double, kWidth> totals{};
  picks.fill(0x80);  // Picks a 0.
  for (size_t i = 0; i < ranks.size(); ++i) {
    const uint32_t byte = ranks[i] % RankSet::kBytes;
    picks[byte / kWidth * kWidth + i] = byte % kWidth;
    bits[i] = 1 << ranks[i] / RankSet::kBytes % 8;
    places[i] = 1 << i;
  }
#if HWY_TARGET == HWY_SCALAR
  for (const TwoHopBounds::Contact& contact : contacts) {
    for (size_t i = 0; i < ranks.size(); ++i)
      totals[i] +=
          (contact.ranks->bytes[ranks[i] % RankSet::kBytes] & bits[i]) != 0 ? contact.weight : 0;
  }
#else
  const hn::Full128<uint8_t> d8;
  const hn::CappedTag<double, 8> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  for (const TwoHopBounds::Contact& contact : contacts) {
    auto bytes = hn::Zero(d8);
    for (size_t first = 0; first < RankSet::kBytes; first += kWidth) {
      bytes = hn::Or(bytes, hn::TableLookupBytesOr0(hn::Load(d8, &contact.ranks->bytes[first]),
                                                    hn::Load(d8, &picks[first])));
    }
    uint64_t reached = 0;
    hn::StoreMaskBits(d8, hn::TestBit(bytes, hn::Load(d8, bits.data())),
                      reinterpret_cast<uint8_t*>(&reached));
    for (size_t i = 0; i < kWidth; i += hn::Lanes(d)) {
      const auto adds =
          hn::RebindMask(d, hn::TestBit(hn::Set(du, reached), hn::Load(du, &places[i])));
      hn::Store(
          hn::Add(hn::Load(d, &totals[i]), hn::IfThenElseZero(adds, hn::Set(d, contact.weight))), d,
          &totals[i]);
    }
  }
#endif
  std::copy_n(totals.begin(), ranks.size(), sums);
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(BoundsOf);
HWY_EXPORT(SumRanks);

double TwoHopBounds::Bound(double* bounds) {
  // Finer units give closer bounds, but their bytes fill sooner.
  constexpr double kUnitsInTheMean = 20;
  double total = 0;
  double least = contacts_.front().weight;
  double most = least;
  for (const Contact& contact : contacts_) {
    total += contact.weight;
    least = std::min(least, contact.weight);
    most = std::max(most, contact.weight);
  }
  const auto count = static_cast<double>(contacts_.size());
  const double unit =
      least == most
          ? most
          : std::max({total / count / kUnitsInTheMean, most / 254, total / (65'000 - count)});
  const double scale = least == most ? 0 : 1 / unit;
  for (Contact& contact : contacts_)
    contact.units = static_cast<uint8_t>(contact.weight * scale + 1);
  HWY_DYNAMIC_DISPATCH(BoundsOf)(contacts_, unit, bounds);
  return least == most ? 1 : least / (least + unit);
}

void TwoHopBounds::Sum(std::span<const uint32_t> ranks, std::span<double> sums) const {
  for (size_t first = 0; first < ranks.size(); first += 16) {
    HWY_DYNAMIC_DISPATCH(SumRanks)
    (contacts_, ranks.subspan(first, std::min<size_t>(16, ranks.size() - first)), &sums[first]);
  }
}

}  // namespace linkloop
#endif  // HWY_ONCE
