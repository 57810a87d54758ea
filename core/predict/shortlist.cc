#include "core/predict/shortlist.h"

#include <algorithm>
#include <tuple>

namespace linkloop {
namespace {

double LeastThatRoundsTo(double rounded) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(rounded) - kHalfScoreStep);
}

// Positive doubles are ordered as their bits are.
bool Better(const Candidate& a, const Candidate& b) {
  const auto key = [](const Candidate& one) {
    return static_cast<__uint128_t>(std::bit_cast<uint64_t>(one.score)) << 64 | one.tie_break;
  };
  return key(a) > key(b);
}

}  // namespace

void Shortlist::Open(const Graph& graph, UserId user, const ListRules& rules) {
  graph_ = &graph;
  withdrawn_ = rules.withdrawn;
  user_ = user;
  ties_ = rules.ties.draws.For(graph.hash(user));
  places_ = rules.ties.places;
  sampling_ = rules.sampling.For(graph.hash(user));
  floor_ = kLeastScore;
  above_last_ = 0;
  best_.resize(rules.length);
  size_ = 0;
  fill_ = rules.fill;
  negative_.clear();
  probes_ = {};
  if (barred_.size() < graph.users()) barred_.resize(graph.users());
  AdmitAll();
  const uint16_t stamp = stamp_;
  barred_[user] = stamp;
  for (const UserId neighbour : graph.neighbours(user)) barred_[neighbour] = stamp;
  barred_count_ = static_cast<uint32_t>(graph.neighbours(user).size()) + 1;
}

void Shortlist::AdmitAll() {
  if (++stamp_ != 0) return;
  std::ranges::fill(barred_, 0);
  stamp_ = 1;
}

void Shortlist::Probe(Users probes) {
  AdmitAll();
  probes_ = probes;
  if (probed_.size() < graph_->users()) probed_.resize(graph_->users());
  for (const UserId other : probes) probed_[other] = 0;
}

void Shortlist::Insert(UserId other, double score, uint64_t tie_break) {
  if (probing()) probed_[other] = score;
  if (probing() || Withdrawn(other)) return;
  const Candidate candidate = {other, RoundedScore(score), tie_break};
  if (room() > 0) {
    ++size_;
  } else if (!Better(candidate, best_[size_ - 1])) {
    return;
  }
  Candidate* place = &best_[size_ - 1];
  for (; place > best_.data() && Better(candidate, place[-1]); --place) *place = place[-1];
  *place = candidate;
  if (room() > 0) return;
  floor_ = LeastThatRoundsTo(best_.back().score);
  above_last_ = std::bit_cast<double>(std::bit_cast<uint64_t>(floor_) + 2 * kHalfScoreStep);
}

void Shortlist::Fill() {
  if (room() == 0) return;
  const uint32_t positive = size_;
  for (const Candidate& entry : best()) Bar(entry.user);
  FillFrom(
      graph_->users(), [](UserId other) { return other; }, [](UserId) { return kLeastScore; });
  for (uint32_t place = positive; place < size_; ++place) best_[place].score = 0;
  const auto taken = std::ranges::partial_sort_copy(
      negative_, std::span(best_).subspan(size_), [](const Candidate& a, const Candidate& b) {
        return std::tie(a.score, a.tie_break) > std::tie(b.score, b.tie_break);
      });
  size_ = static_cast<uint32_t>(std::to_address(taken.out) - best_.data());
}

}  // namespace linkloop
