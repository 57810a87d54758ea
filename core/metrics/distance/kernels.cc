#include "core/metrics/distance/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/metrics/distance/kernels.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/cache_control.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint64_t, kLanes / 64>;
using Bytes = hn::CappedTag<uint8_t, 64>;

// The lanes among `within` for which `test(offset)`, a comparison of the bytes there, holds.
// Rows are read a cache line at a time, and only where `within` has lanes.
template <typename Test>
HWY_INLINE LaneSet Select(const LaneSet& within, Test test) {
  const Bytes d;
  LaneSet result;
  uint32_t words = 0;
  for (size_t word = 0; word < within.words.size(); ++word)
    words |= (within.words[word] != 0 ? 1 : 0) << word;
  for (; words != 0; words &= words - 1) {
    const size_t word = std::countr_zero(words);
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
      uint64_t part = 0;
      hn::StoreMaskBits(d, test(64 * word + i), reinterpret_cast<uint8_t*>(&part));
      bits |= part << i;
    }
    result.words[word] = bits & within.words[word];
  }
  return result;
}

constexpr LaneSet kAllLanes = {{~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0}}};

HWY_INLINE hn::Vec<Bytes> Hops(const HopRow& row, size_t offset) {
  return hn::Load(Bytes(), row.hops.data() + offset);
}

HWY_INLINE hn::Vec<Bytes> OneFurther(const HopRow& row, size_t offset) {
  return hn::SaturatedAdd(Hops(row, offset), hn::Set(Bytes(), 1));
}

void Spread(const Graph& graph, const Frontier& frontier, AlignedLanes* HWY_RESTRICT lanes,
            UserMarks::Marker mark) {
  const Words d;
  for (size_t i = 0; i < frontier.size(); ++i) {
    if (i + 8 < frontier.size()) hwy::Prefetch(graph.out(frontier[i + 8].user).data());
    const LaneSet visit = frontier[i].lanes;
    for (const UserId target : graph.out(frontier[i].user)) {
      uint64_t* const words = lanes[target].words.data();
      mark(target);
      for (size_t w = 0; w < visit.words.size(); w += hn::Lanes(d)) {
        hn::Store(hn::Or(hn::Load(d, words + w), hn::LoadU(d, &visit.words[w])), d, words + w);
      }
    }
  }
}

// Moves each user's lanes to the frontier, as far as `keep(index, lanes)` leaves any.
template <typename Keep>
HWY_INLINE void Take(Users users, AlignedLanes* lanes, Frontier& frontier, Keep keep) {
  frontier.clear();
  for (size_t i = 0; i < users.size(); ++i) {
    const LaneSet kept = keep(i, std::exchange(lanes[users[i]], {}));
    if (kept.any()) frontier.push_back({kept, users[i]});
  }
}

void TakeUnseen(Users users, AlignedLanes* lanes, LaneSet* seen, Frontier& frontier) {
  Take(users, lanes, frontier, [&](size_t i, LaneSet visit) HWY_ATTR {
    visit.Remove(seen[users[i]]);
    seen[users[i]].Add(visit);
    return visit;
  });
}

void TakeBetween(Users users, AlignedLanes* lanes, HopRow* const* rows, uint8_t least, uint8_t most,
                 Settle settle, Frontier& frontier) {
  const Bytes d;
  Take(users, lanes, frontier, [&](size_t i, const LaneSet& visit) HWY_ATTR {
    if (i + 8 < users.size()) {
      const UserId soon = users[i + 8];
      for (size_t word = 0; word < visit.words.size(); ++word) {
        hwy::Prefetch(lanes[soon].words[word] == 0 ? &least : &rows[soon]->hops[64 * word]);
      }
    }
    const HopRow& row = *rows[users[i]];
    const auto between = [&](size_t offset) HWY_ATTR {
      const auto hops = Hops(row, offset);
      return hn::Eq(hops, hn::Min(hn::Max(hops, hn::Set(d, least)), hn::Set(d, most)));
    };
    Visit kept = {Select(visit, between), users[i]};
    if (kept.lanes.any()) settle(kept);
    return kept.lanes;
  });
}

// Byte j of a counter counts one chosen bit of byte j of the visits, 255 visits at a time.
void CountLanes(const Frontier& frontier, LaneCounts& counts) {
  const hn::CappedTag<uint8_t, kLanes / 8> d;
  std::array<uint8_t, kLanes / 8> sums{};
  for (size_t first = 0; first < frontier.size(); first += 255) {
    const size_t last = std::min(first + 255, frontier.size());
    for (size_t bit = 0; bit < 8; ++bit) {
      const auto chosen = hn::Set(d, static_cast<uint8_t>(1 << bit));
      for (size_t offset = 0; offset < sums.size(); offset += hn::Lanes(d)) {
        auto counter = hn::Zero(d);
        for (size_t i = first; i < last; ++i) {
          const auto* bytes = reinterpret_cast<const uint8_t*>(frontier[i].lanes.words.data());
          const auto set = hn::TestBit(hn::LoadU(d, bytes + offset), chosen);
          counter = hn::Sub(counter, hn::VecFromMask(d, set));
        }
        hn::StoreU(counter, d, sums.data() + offset);
      }
      for (size_t byte = 0; byte < sums.size(); ++byte) counts[8 * byte + bit] += sums[byte];
    }
  }
}

LaneSet LanesAt(const HopRow& row, uint8_t hops, const LaneSet& lanes) {
  return Select(lanes, [&](size_t offset)
                           HWY_ATTR { return hn::Eq(Hops(row, offset), hn::Set(Bytes(), hops)); });
}

LaneSet LanesShortened(const HopRow& from, const HopRow& to) {
  return Select(kAllLanes, [&](size_t offset) HWY_ATTR {
    return hn::Lt(OneFurther(from, offset), Hops(to, offset));
  });
}

LaneSet LanesCarried(const HopRow& from, const HopRow& to) {
  return Select(kAllLanes, [&](size_t offset) HWY_ATTR {
    const auto hops = Hops(to, offset);
    return hn::AndNot(hn::Eq(hops, hn::Set(Bytes(), HopRow::kUnreached)),
                      hn::Eq(hops, OneFurther(from, offset)));
  });
}

void Nearest(HopRow* const* rows, Users users, HopRow& nearest) {
  const Bytes d;
  for (const UserId user : users) {
    const HopRow& row = *rows[user];
    for (size_t offset = 0; offset < kLanes; offset += hn::Lanes(d)) {
      hn::Store(hn::Min(Hops(nearest, offset), Hops(row, offset)), d, &nearest.hops[offset]);
    }
  }
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

static_assert(std::endian::native == std::endian::little, "bit i of a byte array is lane i");

HWY_EXPORT(Spread);
HWY_EXPORT(TakeUnseen);
HWY_EXPORT(TakeBetween);
HWY_EXPORT(CountLanes);
HWY_EXPORT(LanesAt);
HWY_EXPORT(LanesShortened);
HWY_EXPORT(LanesCarried);
HWY_EXPORT(Nearest);

Wave& Wave::ForThisThread(const Graph& graph) {
  thread_local Wave wave;
  if (wave.lanes_.size() < graph.users()) {
    wave.lanes_.resize(graph.users());
    wave.visited_.Reserve(graph.users());
  }
  return wave;
}

void Wave::Add(const Visit& visit) {
  visited_.marker()(visit.user);
  lanes_[visit.user].Add(visit.lanes);
}

void Wave::Spread(const Graph& graph, const Frontier& frontier) {
  HWY_DYNAMIC_DISPATCH(Spread)(graph, frontier, lanes_.data(), visited_.marker());
}

// In order of number, a level reads its users' rows and links from nearby places.
Users Wave::TakeUsers() {
  users_.clear();
  visited_.Drain([&](UserId user, uint8_t /*bits*/) { users_.push_back(user); });
  return users_;
}

void Wave::TakeUnseen(std::span<LaneSet> seen, Frontier& frontier) {
  HWY_DYNAMIC_DISPATCH(TakeUnseen)(TakeUsers(), lanes_.data(), seen.data(), frontier);
}

void Wave::TakeBetween(std::span<HopRow* const> rows, uint8_t least, uint8_t most, Settle settle,
                       Frontier& frontier) {
  HWY_DYNAMIC_DISPATCH(TakeBetween)
  (TakeUsers(), lanes_.data(), rows.data(), least, most, settle, frontier);
}

LaneCounts CountLanes(const Frontier& frontier) {
  LaneCounts counts{};
  HWY_DYNAMIC_DISPATCH(CountLanes)(frontier, counts);
  return counts;
}

LaneSet LanesAt(const HopRow& row, uint8_t hops, const LaneSet& lanes) {
  return HWY_DYNAMIC_DISPATCH(LanesAt)(row, hops, lanes);
}

LaneSet LanesShortened(const HopRow& from, const HopRow& to) {
  return HWY_DYNAMIC_DISPATCH(LanesShortened)(from, to);
}

LaneSet LanesCarried(const HopRow& from, const HopRow& to) {
  return HWY_DYNAMIC_DISPATCH(LanesCarried)(from, to);
}

HopRow Nearest(std::span<HopRow* const> rows, Users users) {
  HopRow nearest;
  HWY_DYNAMIC_DISPATCH(Nearest)(rows.data(), users, nearest);
  return nearest;
}

}  // namespace linkloop
#endif  // HWY_ONCE
