// Trading a predictor's order against three goals, among its best candidates.
//
// Places are filled from the top, each with the candidate of the greatest value
//
//     (1 - a) relevance + a obscurity + b otherness - c repeats,
//
// where a, b and c are the strengths of the long tail, weak ties and diversity, and
//
//     relevance = 1 - the share of the pool with a higher score,
//     obscurity = 1 - the share of the pool with fewer in-links,
//     otherness = 1 outside the user's community and 0 within,
//     repeats   = the entries so far from the candidate's community.
//
// Shares stand in for scores so that a strength means the same for every predictor. At 0 it changes
// nothing, and at 1 its goal comes first and the predictor's order only settles ties.

#ifndef LINKLOOP_CORE_RERANK_RERANK_H_
#define LINKLOOP_CORE_RERANK_RERANK_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "core/predict/shortlist.h"

namespace linkloop {

// Each from 0 to 1.
struct RerankStrengths {
  bool any() const { return long_tail > 0 || needs_communities(); }
  bool needs_communities() const { return weak_ties > 0 || diversity > 0; }

  double long_tail = 0;
  double weak_ties = 0;
  double diversity = 0;
};

// One serves many users in turn.
class Reranker {
 public:
  // Up to `length` of the pool, which is best first. The result is valid until the next call.
  std::span<const Candidate> Rerank(const RerankStrengths& strengths, const Graph& graph,
                                    std::span<const Label> communities, UserId user,
                                    std::span<const Candidate> pool, uint32_t length);

 private:
  void AddObscurity(double strength, const Graph& graph, std::span<const Candidate> pool);

  // By place in the pool.
  std::vector<double> values_;
  std::vector<Label> labels_;

  std::vector<uint64_t> by_degree_;
  std::vector<Candidate> list_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_RERANK_RERANK_H_
