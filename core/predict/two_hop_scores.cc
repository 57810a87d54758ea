#include "core/predict/two_hop_scores.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/predict/two_hop_scores.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/cache_control.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A bit for each of 64 sums that is at least `base`, plus `slope` times its size if sizes are
// given.
uint64_t SumsReaching(const double* sums, const double* sizes, double base, double slope) {
  const hn::CappedTag<double, 8> d;
  if (sizes == nullptr) {  // Most often there is none, which is quicker to tell.
    auto most = hn::Zero(d);
    for (size_t i = 0; i < 64; i += 2 * hn::Lanes(d)) {
      most = hn::Max(most, hn::Max(hn::LoadU(d, sums + i), hn::LoadU(d, sums + i + hn::Lanes(d))));
    }
    if (hn::AllFalse(d, hn::Ge(most, hn::Set(d, base)))) return 0;
  }
  uint64_t bits = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
    auto needed = hn::Set(d, base);
    if (sizes != nullptr) needed = hn::MulAdd(hn::LoadU(d, sizes + i), hn::Set(d, slope), needed);
    std::array<uint8_t, 8> part{};
    hn::StoreMaskBits(d, hn::Ge(hn::LoadU(d, sums + i), needed), part.data());
    bits |= uint64_t{part[0]} << i;
  }
  return bits;
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(SumsReaching);

namespace {

constexpr uint32_t kBlock = TwoHopIndex::kBlock;
constexpr double kSlack = 1 - 1e-9;  // Keeps round-off in a bound from excluding a tie.

// A part of one contact's targets.
struct Stretch {
  const uint32_t* begin;
  const uint32_t* end;
  double weight;
};

// The sums of one user, by rank.
class Sums {
 public:
  Sums(const TwoHopIndex& index, bool over_union, size_t contacts, Shortlist& list)
      : index_(index),
        over_union_(over_union),
        contacts_(static_cast<double>(contacts)),
        list_(list) {
    thread_local std::vector<double> sums;  // All zero between users.
    if (sums.size() < index.targets() + 64) sums.resize(index.targets() + 64);
    sums_ = sums.data();
  }

  // No smaller sum can get into the list.
  double Needed() const { return list_.floor() * (over_union_ ? contacts_ * kSlack : 1); }

  // Sums the ranks from `first` to before `last` and offers them. Each stretch starts at or after
  // `first`, and is cut to the blocks that were used.
  void Offer(std::span<Stretch> stretches, uint32_t first, uint32_t last) {
    size_t paths = 0;
    for (size_t i = 0; i < stretches.size(); ++i) {
      if (i + 2 < stretches.size()) hwy::Prefetch(stretches[i + 2].begin);
      Add(stretches[i], last);
      paths += stretches[i].end - stretches[i].begin;
    }
    std::fill_n(sums_ + index_.targets(), kBlock, 0);
    if (paths * kRanksScannedInAStep < last - first) {
      Revisit(stretches);
      return;
    }
    // A last block may have run past `last`.
    for (const Stretch& stretch : stretches) {
      if (stretch.begin == stretch.end || last <= TwoHopIndex::kHead) continue;
      for (const uint32_t rank : std::span(stretch.end - kBlock, kBlock)) {
        sums_[rank >= last ? rank : index_.targets()] = 0;
      }
    }
    Scan(first, last);
  }

 private:
  static constexpr size_t kRanksScannedInAStep = 6;

  void Add(Stretch& stretch, uint32_t last) const {
    double* const sums = sums_;
    const double weight = stretch.weight;
    const uint32_t* block = stretch.begin;
    for (; block < stretch.end && *block < last; block += kBlock) {
      // A block's ranks differ, so all its loads can go before its stores.
      std::array<double*, kBlock> places{};
      std::array<double, kBlock> values{};
      for (uint32_t i = 0; i < kBlock; ++i) places[i] = sums + block[i];
      for (uint32_t i = 0; i < kBlock; ++i) values[i] = *places[i] + weight;
      for (uint32_t i = 0; i < kBlock; ++i) *places[i] = values[i];
    }
    stretch.end = block;
  }

  // A partial sum past `last` is below its potential, and so below the floor.
  void Revisit(std::span<const Stretch> stretches) {
    for (const Stretch& stretch : stretches) {
      for (const uint32_t rank : std::span(stretch.begin, stretch.end)) {
        const double sum = std::exchange(sums_[rank], 0);
        if (sum >= Needed()) OfferOne(rank, sum);
      }
    }
  }

  // c / (a + b - c) >= f is the same as c >= (a + b) f / (1 + f).
  void Scan(uint32_t first, uint32_t last) {
    for (uint32_t start = first; start < last; start += 64) {
      const double slope = over_union_ ? kSlack * list_.floor() / (1 + list_.floor()) : 0;
      uint64_t bits = HWY_DYNAMIC_DISPATCH(SumsReaching)(
          sums_ + start, over_union_ ? index_.sizes() + start : nullptr,
          over_union_ ? slope * contacts_ : list_.floor(), slope);
      for (; bits != 0; bits &= bits - 1) {
        const uint32_t rank = start + std::countr_zero(bits);
        OfferOne(rank, sums_[rank]);
      }
    }
    std::fill(sums_ + first, sums_ + last, 0);
  }

  void OfferOne(uint32_t rank, double sum) {
    list_.Offer(index_.target(rank),
                over_union_ ? sum / (contacts_ + index_.sizes()[rank] - sum) : sum);
  }

  const TwoHopIndex& index_;
  bool over_union_;
  double contacts_;
  Shortlist& list_;
  double* sums_;
};

}  // namespace

void OfferTwoHopScores(const Graph& graph, const TwoHopIndex& index, const TwoHopRule& rule,
                       Shortlist& list) {
  const Users contacts = graph.side(list.user(), rule.contacts);
  thread_local std::vector<Stretch> room;
  if (room.size() < 2 * contacts.size()) room.resize(2 * contacts.size());
  Stretch* const heads = room.data();
  Stretch* const tails = heads + contacts.size();
  size_t head_count = 0;
  size_t tail_count = 0;
  for (const UserId user : contacts) {
    const TwoHopIndex::Contact& contact = index.contact(user);
    const uint32_t* const tail = index.ranks() + contact.head + contact.head_size;
    heads[head_count] = {tail - contact.head_size, tail, contact.weight};
    tails[tail_count] = {tail, tail + contact.tail_size, contact.weight};
    head_count += contact.head_size > 0 ? 1 : 0;
    tail_count += contact.tail_size > 0 ? 1 : 0;
  }
  if (head_count + tail_count == 0) return;

  Sums sums(index, rule.over_union, contacts.size(), list);
  sums.Offer({heads, head_count}, 0, std::min(TwoHopIndex::kHead, index.targets()));
  if (const uint32_t last = index.Reaching(sums.Needed()); last > TwoHopIndex::kHead) {
    sums.Offer({tails, tail_count}, TwoHopIndex::kHead, last);
  }
}

}  // namespace linkloop
#endif  // HWY_ONCE
