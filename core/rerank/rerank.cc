#include "core/rerank/rerank.h"

#include <algorithm>
#include <limits>

#include "core/sort.h"

namespace linkloop {

std::span<const Candidate> Reranker::Rerank(const RerankStrengths& strengths, const Graph& graph,
                                            std::span<const Label> communities, UserId user,
                                            std::span<const Candidate> pool, uint32_t length) {
  const auto [long_tail, weak_ties, diversity] = strengths;
  const auto size = static_cast<double>(pool.size());
  values_.resize(pool.size());
  labels_.resize(pool.size());
  size_t higher = 0;
  for (size_t i = 0; i < pool.size(); ++i) {
    if (pool[i].score < pool[higher].score) higher = i;
    values_[i] = (1 - long_tail) * (1 - static_cast<double>(higher) / size);
    if (!strengths.needs_communities()) continue;
    labels_[i] = communities[pool[i].user];
    values_[i] += labels_[i] != communities[user] ? weak_ties : 0;
  }
  if (long_tail > 0) AddObscurity(long_tail, graph, pool);

  constexpr double kTaken = -std::numeric_limits<double>::infinity();
  list_.clear();
  while (list_.size() < std::min<size_t>(length, pool.size())) {
    const size_t best = std::ranges::max_element(values_) - values_.begin();
    list_.push_back(pool[best]);
    values_[best] = kTaken;
    if (diversity == 0) continue;
    const Label label = labels_[best];
    for (size_t i = 0; i < pool.size(); ++i) values_[i] -= labels_[i] == label ? diversity : 0;
  }
  return list_;
}

void Reranker::AddObscurity(double strength, const Graph& graph, std::span<const Candidate> pool) {
  by_degree_.resize(pool.size());
  for (size_t i = 0; i < pool.size(); ++i) {
    by_degree_[i] = uint64_t{graph.degrees(pool[i].user).in} << 32 | i;
  }
  Sort(by_degree_);
  size_t fewer = 0;
  for (size_t i = 0; i < pool.size(); ++i) {
    if (by_degree_[i] >> 32 > by_degree_[fewer] >> 32) fewer = i;
    values_[static_cast<uint32_t>(by_degree_[i])] +=
        strength * (1 - static_cast<double>(fewer) / static_cast<double>(pool.size()));
  }
}

}  // namespace linkloop
