#include "core/metrics/distance/narrow_search.h"

#include <utility>

namespace linkloop {
namespace {

constexpr uint64_t kEachByte = 0x0101010101010101;

// Byte i is 255 if bit i is set.
uint64_t BytesOf(uint8_t bits) {
  return ((((bits * kEachByte & 0x8040201008040201) + 0x7F * kEachByte) >> 7) & kEachByte) * 255;
}

}  // namespace

bool NarrowSearch::Run(const Graph& graph, Users sources, uint8_t longest) {
  for (const UserId user : reached_) hops_[user] = ~uint64_t{0};
  for (const UserId user : reached_) seen_[user] = 0;
  reached_.clear();
  counts_.clear();
  if (seen_.size() < graph.users()) {
    visited_.Reserve(graph.users());
    wave_.resize(graph.users());
    seen_.resize(graph.users());
    room_.resize(size_t{graph.users()} + 1);
    hops_.resize(graph.users(), ~uint64_t{0});
  }
  wide_ = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    wave_[sources[i]] |= 1 << i;
    visited_.adder()(sources[i]);
  }
  for (uint8_t level = 0; true; ++level) {
    TakeLevel(graph.users(), level);
    if (frontier_.empty() || level > longest) return frontier_.empty();
    Spread(graph);
  }
}

// After a wide frontier it is quicker to look at every user than to note those who are visited.
void NarrowSearch::Spread(const Graph& graph) {
  const auto spread = [&graph, frontier = frontier_, wave = wave_.data()](auto note) {
    for (size_t i = 0; i < frontier.size(); ++i) {
      if (i + 8 < frontier.size()) __builtin_prefetch(graph.out(frontier[i + 8].first).data());
      const auto [user, bits] = frontier[i];
      for (const UserId target : graph.out(user)) {
        wave[target] |= bits;
        note(target);
      }
    }
  };
  wide_ = 6 * frontier_.size() > graph.users();
  if (wide_) return spread([](UserId /*target*/) {});
  spread(visited_.adder());
}

void NarrowSearch::TakeLevel(uint32_t users, uint8_t level) {
  // What has been seen changes only in the second loop, so the first need not wait for itself.
  auto* next = room_.data();
  const auto take = [&next, wave = wave_.data(), seen = seen_.data()](UserId user) {
    const uint8_t bits = std::exchange(wave[user], 0) & ~seen[user];
    *next = {user, bits};
    next += bits != 0 ? 1 : 0;
  };
  if (wide_) {
    for (UserId user = 0; user < users; ++user) take(user);
  } else {
    visited_.Drain(take);
  }
  frontier_ = {room_.data(), next};
  if (frontier_.empty()) return;

  Counts& counts = counts_.emplace_back();
  for (size_t first = 0; first < frontier_.size(); first += 255) {
    uint64_t sums = 0;  // A byte for each source.
    for (const auto& [user, bits] :
         frontier_.subspan(first, std::min<size_t>(255, frontier_.size() - first))) {
      if (seen_[user] == 0) reached_.push_back(user);
      seen_[user] |= bits;
      hops_[user] &= ~BytesOf(bits) | level * kEachByte;
      sums += BytesOf(bits) & kEachByte;
    }
    for (size_t i = 0; i < kSources; ++i) counts[i] += sums >> 8 * i & 255;
  }
}

}  // namespace linkloop
