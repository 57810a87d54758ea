#include "core/predict/shortlist.h"

#include <algorithm>
#include <bit>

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

// Positive doubles are ordered as their bits are.
bool Better(const Candidate& a, const Candidate& b) {
  const auto key = [](const Candidate& one) {
    return static_cast<__uint128_t>(std::bit_cast<uint64_t>(one.score)) << 64 | one.tie_break;
  };
  return key(a) > key(b);
}

}  // namespace

void Shortlist::Open(const Graph& graph, UserId user, uint32_t length, Draws ties, Draws sampling,
                     const std::vector<bool>* withdrawn) {
  graph_ = &graph;
  withdrawn_ = withdrawn;
  user_ = user;
  ties_ = ties.For(graph.hash(user));
  sampling_ = sampling.For(graph.hash(user));
  floor_ = 1e-300;
  best_.resize(length);
  size_ = 0;
  if (barred_.size() < graph.users()) barred_.resize(graph.users());
  if (++stamp_ == 0) {
    std::ranges::fill(barred_, 0);
    stamp_ = 1;
  }
  const uint16_t stamp = stamp_;
  barred_[user] = stamp;
  for (const UserId neighbour : graph.neighbours(user)) barred_[neighbour] = stamp;
  barred_count_ = static_cast<uint32_t>(graph.neighbours(user).size()) + 1;
}

void Shortlist::Insert(UserId other, double score) {
  if (withdrawn_ != nullptr && (*withdrawn_)[other]) return;
  const Candidate candidate = {other, Rounded(score), TieBreak(other)};
  if (room() > 0) {
    ++size_;
  } else if (!Better(candidate, best_[size_ - 1])) {
    return;
  }
  Candidate* place = &best_[size_ - 1];
  for (; place > best_.data() && Better(candidate, place[-1]); --place) *place = place[-1];
  *place = candidate;
  if (room() == 0) floor_ = LeastThatRoundsTo(best_[size_ - 1].score);
}

}  // namespace linkloop
