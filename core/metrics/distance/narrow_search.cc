#include "core/metrics/distance/narrow_search.h"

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
  wave_.Reserve(graph.users());
  if (seen_.size() < graph.users()) {
    seen_.resize(graph.users());
    room_.resize(size_t{graph.users()} + 1);
    hops_.resize(graph.users(), ~uint64_t{0});
  }
  const UserMarks::Marker mark = wave_.marker();
  for (size_t i = 0; i < sources.size(); ++i) mark(sources[i], 1 << i);
  for (uint8_t level = 0; true; ++level) {
    TakeLevel(level);
    if (frontier_.empty() || level > longest) return frontier_.empty();
    for (size_t i = 0; i < frontier_.size(); ++i) {
      if (i + 8 < frontier_.size()) __builtin_prefetch(graph.out(frontier_[i + 8].first).data());
      const auto [user, bits] = frontier_[i];
      for (const UserId target : graph.out(user)) mark(target, bits);
    }
  }
}

void NarrowSearch::TakeLevel(uint8_t level) {
  // What has been seen changes only in the second loop, so the first need not wait for itself.

  auto* next = room_.data();
  const uint8_t* const seen = seen_.data();
  wave_.Drain([&](UserId user, uint8_t bits) {
    bits &= ~seen[user];
    *next = {user, bits};
    next += bits != 0 ? 1 : 0;
  });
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
