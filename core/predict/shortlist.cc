#include "core/predict/shortlist.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

namespace linkloop {
namespace {

// Scores are compared at 32 significant bits, so that round-off does not split a tie.
constexpr uint64_t kHalfStep = uint64_t{1} << 20;

double Rounded(double score) {
  return std::bit_cast<double>((std::bit_cast<uint64_t>(score) + kHalfStep) & ~(2 * kHalfStep - 1));
}

double LeastThatRoundsTo(double rounded) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(rounded) - kHalfStep);
}

constexpr auto kBetter = [](const Candidate& a, const Candidate& b) {
  return std::tie(a.score, a.tie_break) > std::tie(b.score, b.tie_break);
};

}  // namespace

void Shortlist::Open(const Graph& graph, UserId user, uint32_t length, Draws ties, Draws sampling) {
  graph_ = &graph;
  user_ = user;
  length_ = length;
  ties_ = ties.For(graph.hash(user));
  sampling_ = sampling.For(graph.hash(user));
  floor_ = std::numeric_limits<double>::min();
  best_.clear();
  if (barred_.size() < graph.users()) barred_.resize(graph.users());
  if (++stamp_ == 0) {
    std::ranges::fill(barred_, 0);
    stamp_ = 1;
  }
  const uint16_t stamp = stamp_;
  barred_[user] = stamp;
  for (const UserId neighbour : graph.neighbours(user)) barred_[neighbour] = stamp;
}

void Shortlist::Insert(UserId other, double score) {
  const Candidate candidate = {other, Rounded(score), TieBreak(other)};
  if (room() == 0) {
    if (!kBetter(candidate, best_.front())) return;
    std::pop_heap(best_.begin(), best_.end(), kBetter);
    best_.pop_back();
  }
  best_.push_back(candidate);
  std::push_heap(best_.begin(), best_.end(), kBetter);
  if (room() == 0) floor_ = LeastThatRoundsTo(best_.front().score);
}

std::span<const Candidate> Shortlist::Close() {
  std::sort(best_.begin(), best_.end(), kBetter);
  return best_;
}

}  // namespace linkloop
