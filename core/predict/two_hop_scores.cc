#include "core/predict/two_hop_scores.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "core/predict/two_hop_bounds.h"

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

using Contact = TwoHopIndex::Contact;

constexpr uint32_t kBlock = TwoHopIndex::kBlock;
constexpr size_t kGroup = TwoHopBounds::kGroup;
constexpr double kSlack = 1 - 1e-9;  // Keeps round-off in a bound from excluding a tie.

// What bounds cost, as a number of paths: for a user, and for each of their contacts.
constexpr size_t kPathsWorthBounds = 300;
constexpr size_t kPathsAContact = 4;

// A part of one contact's targets.
struct Stretch {
  const uint32_t* begin;
  const uint32_t* end;
  double weight;
};

// The sums of one user, by rank.
class Sums {
 public:
  Sums(const TwoHopIndex& index, bool over_union, Users contacts, Shortlist& list)
      : index_(index),
        over_union_(over_union),
        contacts_(contacts),
        size_(static_cast<double>(contacts.size())),
        list_(list) {
    thread_local std::vector<uint32_t> numbers;
    if (numbers.size() < contacts.size() + kGroup) numbers.resize(contacts.size() + kGroup);
    numbers_ = {numbers.data(), (contacts.size() + kGroup - 1) / kGroup * kGroup};
    std::fill_n(&numbers[contacts.size()], kGroup, 0);
    uint32_t* next = numbers.data();
    for (const UserId contact : contacts) {
      *next = index.number_of(contact);
      hwy::Prefetch(&index.contact(*next++));
    }
    thread_local std::vector<double> sums;  // All zero between users.
    sums.resize(std::max<size_t>(sums.size(), index.targets() + RankSet::kRanks));
    sums_ = sums.data();
  }

  // No smaller sum can get into the list.
  double Needed() const { return list_.floor() * (over_union_ ? size_ * kSlack : 1); }

  // Only speed hangs on this.
  bool WorthBounds() const {
    if (!index_.dense() || contacts_.size() > TwoHopBounds::kMostContacts || list_.probing())
      return false;
    const size_t cost =
        index_.head_sets().parts() * (kPathsWorthBounds + kPathsAContact * contacts_.size());
    size_t paths = 0;
    return std::ranges::any_of(numbers_, [&](uint32_t number) {
      return (paths += index_.contact(number).head_size) > cost;
    });
  }

  // Sums the ranks from `first`, where the head or the tail starts, to `last`, where a tier ends,
  // and offers them.
  void Offer(uint32_t first, uint32_t last) {
    const std::span<Stretch> stretches = StretchesOf(/*heads=*/first == 0);
    if (stretches.empty()) return;
    size_t paths = 0;
    for (size_t i = 0; i < stretches.size(); ++i) {
      if (i + 6 < stretches.size()) hwy::Prefetch(stretches[i + 6].begin);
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
      if (stretch.begin == stretch.end || last <= index_.head()) continue;
      for (const uint32_t rank : std::span(stretch.end - kBlock, kBlock)) {
        sums_[rank >= last ? rank : index_.targets()] = 0;
      }
    }
    Scan(first, last);
  }

  // Offers the part of a dense head from `first` on.
  void OfferByBounds(uint32_t first) {
    TwoHopBounds bounds(index_.head_sets(), numbers_, first);
    for (const UserId contact : contacts_) {
      if (!list_.Admits(contact)) bounds.Bar(index_.rank_of(contact));
    }
    if (index_.head_sets().exact()) {
      bounds.Copy(sums_ + first);
      return Scan(first, std::min(first + RankSet::kRanks, index_.targets()));
    }
    thread_local std::vector<uint32_t> ranks;
    thread_local std::vector<double> exact;
    for (bounds.TakeHighest(Needed(), ranks); !ranks.empty(); bounds.TakeHighest(Needed(), ranks)) {
      std::erase_if(ranks, [&](uint32_t rank) { return !list_.Takes(index_.target(rank)); });
      exact.resize(ranks.size());
      bounds.Sum(ranks, exact);
      for (size_t i = 0; i < ranks.size(); ++i) OfferOne(ranks[i], exact[i]);
    }
  }

 private:
  static constexpr size_t kRanksScannedInAStep = 6;

  std::span<Stretch> StretchesOf(bool heads) const {
    thread_local std::vector<Stretch> room;
    if (room.size() < contacts_.size()) room.resize(contacts_.size());
    Stretch* next = room.data();
    for (const uint32_t number : numbers_.first(contacts_.size())) {
      const Contact& contact = index_.contact(number);
      const uint32_t* const begin = index_.ranks() + contact.head + (heads ? 0 : contact.head_size);
      const uint32_t size = heads ? contact.head_size : contact.tail_size;
      if (next < room.data() + 6) hwy::Prefetch(begin);
      *next = {begin, begin + size, contact.weight};
      next += size > 0 ? 1 : 0;
    }
    return {room.data(), next};
  }

  // Cuts the stretch to the blocks that it used.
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
    double* const sums = sums_;
    double needed = Needed();
    for (const Stretch& stretch : stretches) {
      for (const uint32_t rank : std::span(stretch.begin, stretch.end)) {
        const double sum = std::exchange(sums[rank], 0);
        if (sum < needed) continue;
        OfferOne(rank, sum);
        needed = Needed();
      }
    }
  }

  // c / (a + b - c) >= f is the same as c >= (a + b) f / (1 + f).
  void Scan(uint32_t first, uint32_t last) {
    for (uint32_t start = first; start < last; start += 64) {
      const double slope = over_union_ ? kSlack * list_.floor() / (1 + list_.floor()) : 0;
      uint64_t bits = HWY_DYNAMIC_DISPATCH(SumsReaching)(
          sums_ + start, over_union_ ? index_.sizes() + start : nullptr,
          over_union_ ? slope * size_ : list_.floor(), slope);
      for (; bits != 0; bits &= bits - 1) {
        const uint32_t rank = start + std::countr_zero(bits);
        OfferOne(rank, sums_[rank]);
      }
    }
    std::fill(sums_ + first, sums_ + last, 0);
  }

  void OfferOne(uint32_t rank, double sum) {
    const double score = over_union_ ? sum / (size_ + index_.sizes()[rank] - sum) : sum;
    list_.Offer(index_.target(rank), index_.hash(rank), score);
  }

  const TwoHopIndex& index_;
  bool over_union_;
  Users contacts_;
  double size_;                        // Their number.
  std::span<const uint32_t> numbers_;  // Theirs in the index, padded to whole groups.
  Shortlist& list_;
  double* sums_;
};

}  // namespace

void OfferTwoHopScores(const Graph& graph, const TwoHopIndex& index, const TwoHopRule& rule,
                       Shortlist& list) {
  Sums sums(index, rule.over_union, graph.side(list.user(), rule.contacts), list);
  if (sums.WorthBounds()) {
    for (uint32_t first = 0; first < index.head() && index.Reaches(first, sums.Needed());
         first += RankSet::kRanks)
      sums.OfferByBounds(first);
  } else {
    sums.Offer(0, std::min(index.head(), index.targets()));
  }
  uint32_t last = index.head();
  while (index.Reaches(last, sums.Needed())) last *= 2;
  if (last > index.head()) sums.Offer(index.head(), std::min(last, index.targets()));
}

}  // namespace linkloop
#endif  // HWY_ONCE
