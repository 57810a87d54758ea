#include "core/predict/two_hop_bounds.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/predict/two_hop_bounds.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/cache_control.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Contacts = std::span<const uint32_t>;

#if HWY_TARGET == HWY_SCALAR
bool Has(const RankSet& set, uint32_t rank) {
  return (set.bytes[rank % RankSet::kBytes] >> rank / RankSet::kBytes % 8 & 1) != 0;
}

void Total(const RankSet* sets, const uint8_t* units, Contacts contacts, uint16_t* totals) {
  for (const uint32_t contact : contacts) {
    for (uint32_t rank = 0; rank < RankSet::kRanks; ++rank)
      totals[rank] =
          std::min(totals[rank] + (Has(sets[contact], rank) ? units[contact] : 0), UINT16_MAX);
  }
}

void SumRanks(const RankSet* sets, const double* weights, Contacts contacts,
              std::span<const uint32_t> ranks, double* sums) {
  std::fill_n(sums, ranks.size(), 0);
  for (const uint32_t contact : contacts) {
    for (size_t i = 0; i < ranks.size(); ++i)
      sums[i] += Has(sets[contact], ranks[i]) ? weights[contact] : 0;
  }
}
#else
// Four contacts, and the units of each subset of them.
struct Group {
  HWY_ALIGN std::array<uint8_t, 16> units;
  std::array<const RankSet*, TwoHopBounds::kGroup> sets;
};

// Swaps the upper half of each field of `low` with the lower half of that of `high`.
template <int kHalf, typename Vector>
HWY_INLINE void SwapHalves(Vector& low, Vector& high) {
  const hn::DFromV<Vector> d;
  const hn::Repartition<uint16_t, decltype(d)> wide;
  const auto lower = hn::Set(wide, kHalf == 1 ? 0x5555 : 0x3333);
  const auto change = hn::And(
      hn::Xor(hn::ShiftRight<kHalf>(hn::BitCast(wide, low)), hn::BitCast(wide, high)), lower);
  high = hn::Xor(high, hn::BitCast(d, change));
  low = hn::Xor(low, hn::BitCast(d, hn::ShiftLeft<kHalf>(change)));
}

// A transposition turns the four bits that a group has for a rank into an index to its subsets. All
// the units must sum to at most 255.
void AddGroups(std::span<const Group> groups, uint16_t* HWY_RESTRICT totals) {
  const hn::CappedTag<uint8_t, RankSet::kBytes> d;
  const hn::Repartition<uint16_t, decltype(d)> wide;
  const hn::Half<decltype(d)> half;
  for (size_t byte = 0; byte < RankSet::kBytes; byte += hn::Lanes(d)) {
    // By bit. Vectors cannot be put in an array on every processor.
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    for (const Group& group : groups) {
      const auto load = [&](size_t i) HWY_ATTR { return hn::Load(d, &group.sets[i]->bytes[byte]); };
      auto b0 = load(0), b1 = load(1), b2 = load(2), b3 = load(3);
      SwapHalves<1>(b0, b1), SwapHalves<1>(b2, b3), SwapHalves<2>(b0, b2), SwapHalves<2>(b1, b3);
      const auto units = hn::LoadDup128(d, group.units.data());
      const auto add = [&](auto indices, auto& low, auto& high) HWY_ATTR {
        low = hn::Add(low, hn::TableLookupBytes(units, hn::And(indices, hn::Set(d, 15))));
        high = hn::Add(high, hn::TableLookupBytes(units, hn::ShiftRight<4>(indices)));
      };
      add(b0, s0, s4), add(b1, s1, s5), add(b2, s2, s6), add(b3, s3, s7);
    }
    uint16_t* to = totals + byte;
    const auto store = [&](auto sums) HWY_ATTR {
      uint16_t* const upper = to + hn::Lanes(wide);
      hn::Store(
          hn::SaturatedAdd(hn::Load(wide, to), hn::PromoteTo(wide, hn::LowerHalf(half, sums))),
          wide, to);
      hn::Store(
          hn::SaturatedAdd(hn::Load(wide, upper), hn::PromoteTo(wide, hn::UpperHalf(half, sums))),
          wide, upper);
      to += RankSet::kBytes;
    };
    store(s0), store(s1), store(s2), store(s3), store(s4), store(s5), store(s6), store(s7);
  }
}

void Total(const RankSet* sets, const uint8_t* units, Contacts contacts, uint16_t* totals) {
  constexpr size_t kAhead = 16;
  const hn::Full128<uint8_t> d;
  std::array<Group, 64> groups;
  size_t size = 0;
  int load = 0;
  for (size_t first = 0; first < contacts.size(); first += TwoHopBounds::kGroup) {
    Group group;
    auto subsets = hn::Zero(d);
    int more = 0;
    for (size_t i = 0; i < TwoHopBounds::kGroup; ++i) {
      hwy::Prefetch(&sets[contacts[std::min(first + i + kAhead, contacts.size() - 1)]]);
      const uint32_t contact = contacts[first + i];
      const auto has_it = hn::TestBit(hn::Iota(d, 0), hn::Set(d, 1 << i));
      subsets = hn::Add(subsets, hn::IfThenElseZero(has_it, hn::Set(d, units[contact])));
      more += units[contact];
      group.sets[i] = &sets[contact];
    }
    if (load + more > UINT8_MAX || size == groups.size()) {
      AddGroups({groups.data(), std::exchange(size, 0)}, totals);
      load = 0;
    }
    load += more;
    hn::Store(subsets, d, groups[size].units.data());
    groups[size++].sets = group.sets;
  }
  AddGroups({groups.data(), size}, totals);
}

// By four bits, a 0 or a 1 for each.
constexpr auto kBitsAsNumbers = [] {
  std::array<std::array<double, 4>, 16> table{};
  for (size_t i = 0; i < 64; ++i) table[i / 4][i % 4] = static_cast<double>(i / 4 >> i % 4 & 1);
  return table;
}();

// For up to 16 ranks. Byte shuffles bring their bits of a set side by side.
void SumRanks(const RankSet* sets, const double* weights, Contacts contacts,
              std::span<const uint32_t> ranks, double* HWY_RESTRICT sums) {
  constexpr size_t kWidth = 16;
  HWY_ALIGN std::array<uint8_t, RankSet::kBytes> picks;
  HWY_ALIGN std::array<uint8_t, kWidth> bits{};
  HWY_ALIGN std::array<double, kWidth> totals{};
  picks.fill(0x80);  // Picks a 0.
  for (size_t i = 0; i < ranks.size(); ++i) {
    const uint32_t byte = ranks[i] % RankSet::kBytes;
    picks[byte / kWidth * kWidth + i] = byte % kWidth;
    bits[i] = 1 << ranks[i] / RankSet::kBytes % 8;
  }
  const hn::CappedTag<uint8_t, 2 * kWidth> d8;
  const hn::CappedTag<double, 4> d;
  for (const uint32_t contact : contacts) {
    auto bytes = hn::Zero(d8);
    for (size_t first = 0; first < RankSet::kBytes; first += hn::Lanes(d8)) {
      bytes = hn::Or(bytes, hn::TableLookupBytesOr0(hn::Load(d8, &sets[contact].bytes[first]),
                                                    hn::Load(d8, &picks[first])));
    }
    uint64_t reached = 0;
    hn::StoreMaskBits(d8, hn::Ne(hn::And(bytes, hn::LoadDup128(d8, bits.data())), hn::Zero(d8)),
                      reinterpret_cast<uint8_t*>(&reached));
    reached |= reached >> kWidth;
    for (size_t i = 0; i < kWidth; i += hn::Lanes(d)) {
      const auto ones = hn::LoadU(d, kBitsAsNumbers[reached >> i & 15].data());
      hn::Store(hn::MulAdd(ones, hn::Set(d, weights[contact]), hn::Load(d, &totals[i])), d,
                &totals[i]);
    }
  }
  std::copy_n(totals.begin(), ranks.size(), sums);
}
#endif

// Ranks are dealt into columns. Since they fall in potential, the highest totals mostly lie in
// different ones, and a cut among the columns' tops is quickly found and close.
void TakeHighestOf(uint16_t* HWY_RESTRICT totals, uint16_t least, uint32_t first_rank,
                   std::vector<uint32_t>& ranks) {
  constexpr size_t kColumns = 32;
  constexpr size_t kTaken = 13;

  const hn::CappedTag<uint16_t, kColumns> d;
  HWY_ALIGN std::array<uint16_t, kColumns> tops;
  bool any = false;
  for (size_t column = 0; column < kColumns; column += hn::Lanes(d)) {
    auto top = hn::Zero(d);
    for (size_t i = column; i < RankSet::kRanks; i += kColumns)
      top = hn::Max(top, hn::Load(d, totals + i));
    hn::Store(top, d, &tops[column]);
    any = any || !hn::AllFalse(d, hn::Gt(top, hn::Set(d, least - 1)));
  }
  if (!any) return;
  // The cut is the highest top that kTaken tops reach.
  for (const uint16_t top : tops) {
    size_t below = 0;
    for (size_t column = 0; column < kColumns; column += hn::Lanes(d))
      below += hn::CountTrue(d, hn::Lt(hn::Load(d, &tops[column]), hn::Set(d, top)));
    least = std::max<uint16_t>(least, top * (below + kTaken <= kColumns ? 1 : 0));
  }

  for (size_t first = 0; first < RankSet::kRanks; first += 64) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
      uint64_t part = 0;
      hn::StoreMaskBits(d, hn::Gt(hn::Load(d, totals + first + i), hn::Set(d, least - 1)),
                        reinterpret_cast<uint8_t*>(&part));
      bits |= part << i;
    }
    for (; bits != 0; bits &= bits - 1) {
      totals[first + std::countr_zero(bits)] = 0;
      ranks.push_back(first_rank + first + std::countr_zero(bits));
    }
  }
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(Total);
HWY_EXPORT(SumRanks);
HWY_EXPORT(TakeHighestOf);

TwoHopBounds::TwoHopBounds(const HeadSets& sets, std::span<const uint32_t> contacts,
                           uint32_t first_rank)
    : sets_(sets), contacts_(contacts), first_(first_rank) {
  HWY_DYNAMIC_DISPATCH(Total)(sets.part(first_), sets.units(), contacts, totals_.data());
}

void TwoHopBounds::Copy(double* bounds) const {
  const double unit = sets_.unit();
  for (size_t rank = 0; rank < RankSet::kRanks; ++rank) bounds[rank] = totals_[rank] * unit;
}

void TwoHopBounds::TakeHighest(double least, std::vector<uint32_t>& ranks) {
  const auto units = static_cast<uint16_t>(std::clamp<double>(least / sets_.unit(), 1, UINT16_MAX));
  ranks.clear();
  HWY_DYNAMIC_DISPATCH(TakeHighestOf)(totals_.data(), units, first_, ranks);
}

void TwoHopBounds::Sum(std::span<const uint32_t> ranks, std::span<double> sums) const {
  for (size_t first = 0; first < ranks.size(); first += 16) {
    const std::span some = ranks.subspan(first, std::min<size_t>(16, ranks.size() - first));
    HWY_DYNAMIC_DISPATCH(SumRanks)
    (sets_.part(first_), sets_.weights(), contacts_, some, &sums[first]);
  }
}

}  // namespace linkloop
#endif  // HWY_ONCE
