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

// The 64 lanes from `first` on for which `test(offset)`, a comparison of the bytes there, holds.
template <typename Test>
HWY_INLINE uint64_t SelectWord(size_t first, Test test) {
  const Bytes d;
  uint64_t bits = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
    uint64_t part = 0;
    hn::StoreMaskBits(d, test(first + i), reinterpret_cast<uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

// Those among `within`. Rows are read a cache line at a time, and only where it has lanes.
template <typename Test>
HWY_INLINE LaneSet Select(const LaneSet& within, Test test) {
  LaneSet result;
  for (size_t word = 0; word < within.words.size(); ++word) {
    if (within.words[word] != 0)
      result.words[word] = SelectWord(64 * word, test) & within.words[word];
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
            UserSet::Adder mark) {
  const Words d;
  const bool outgrows_cache = graph.users() * sizeof(AlignedLanes) > 8 << 20;
  for (size_t i = 0; i < frontier.size(); ++i) {
    if (i + 16 < frontier.size()) {
      graph.Prefetch(frontier[i + 16].user);
      hwy::Prefetch(graph.out(frontier[i + 8].user).data());
    }
    if (outgrows_cache && i + 2 < frontier.size()) {
      for (const UserId target : graph.out(frontier[i + 2].user)) hwy::Prefetch(&lanes[target]);
    }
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

// Each of these two writes a visit for each user, and returns the end of those that have lanes
// left. No branch depends on the lanes, since half would be mispredicted.
Visit* TakeUnseen(Users users, AlignedLanes* lanes, LaneSet* seen, Visit* next) {
  for (const UserId user : users) {
    LaneSet visit = std::exchange(lanes[user], {});
    visit.Remove(seen[user]);
    seen[user].Add(visit);
    *next = {visit, user};
    next += visit.any() ? 1 : 0;
  }
  return next;
}

Visit* TakeBetween(Users users, AlignedLanes* lanes, HopRow* const* rows, uint8_t least,
                   uint8_t most, Visit* next) {
  const Bytes d;
  static constexpr HopRow kNoRow;
  // The row, or one that is in the cache if the visit has none of these lanes.
  const auto row_for = [rows](UserId user, uint64_t wanted) {
    const std::array<const HopRow*, 2> either = {&kNoRow, rows[user]};
    return either[wanted != 0 ? 1 : 0];
  };
  for (const UserId user : users) {
    for (size_t word = 0; word < kLanes / 64; ++word)
      hwy::Prefetch(&row_for(user, lanes[user].words[word])->hops[64 * word]);
  }
  for (const UserId user : users) {
    uint64_t any = 0;
    for (size_t word = 0; word < kLanes / 64; ++word) {
      const uint64_t wanted = std::exchange(lanes[user].words[word], 0);
      const HopRow& row = *row_for(user, wanted);
      const auto between = [&](size_t offset) HWY_ATTR {
        const auto hops = Hops(row, offset);
        return hn::Eq(hops, hn::Min(hn::Max(hops, hn::Set(d, least)), hn::Set(d, most)));
      };
      any |= next->lanes.words[word] = SelectWord(64 * word, between) & wanted;
    }
    next->user = user;
    next += any != 0 ? 1 : 0;
  }
  return next;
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
  visited_.adder()(visit.user);
  lanes_[visit.user].Add(visit.lanes);
}

void Wave::Spread(const Graph& graph, const Frontier& frontier) {
  HWY_DYNAMIC_DISPATCH(Spread)(graph, frontier, lanes_.data(), visited_.adder());
}

// In order of number, a level reads its users' rows and links from nearby places. They are taken a
// few at a time, so that what is read for them stays in the cache.
template <typename Take>
void Wave::TakeInGroups(Take take) {
  std::array<UserId, kGroup> users{};
  size_t size = 0;
  visited_.Drain([&](UserId user) {
    users[size++] = user;
    if (size == kGroup) take(Users(users.data(), std::exchange(size, 0)));
  });
  take(Users(users.data(), size));
}

void Wave::TakeUnseen(std::span<LaneSet> seen, Frontier& frontier) {
  frontier.clear();
  TakeInGroups([&](Users users) {
    frontier.insert(
        frontier.end(), group_.data(),
        HWY_DYNAMIC_DISPATCH(TakeUnseen)(users, lanes_.data(), seen.data(), group_.data()));
  });
}

void Wave::TakeBetween(std::span<HopRow* const> rows, uint8_t least, uint8_t most, Settle settle,
                       Frontier& frontier) {
  frontier.clear();
  TakeInGroups([&](Users users) {
    Visit* const end = HWY_DYNAMIC_DISPATCH(TakeBetween)(users, lanes_.data(), rows.data(), least,
                                                         most, group_.data());
    for (Visit& visit : std::span(group_.data(), end)) {
      settle(visit);
      if (visit.lanes.any()) frontier.push_back(visit);
    }
  });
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
