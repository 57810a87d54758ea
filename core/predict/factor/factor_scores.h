// Lists from scores that are products of a user's row and a candidate's.
//
// Candidates are ordered by the length of their row, and multiplied a block at a time with all the
// users of a batch who are still to be served. A product is at most that of the lengths, so a list
// ends at the first block that cannot reach its floor.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_FACTOR_SCORES_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_FACTOR_SCORES_H_

#include <cstdint>
#include <vector>

#include "core/graph/adjacency.h"
#include "core/predict/factor/dense.h"
#include "core/predict/predictor.h"

namespace linkloop {

class FactorScores {
 public:
  // Row i of `rows`, over `scales[i]`, is that of all the users `members[i]`. Others score 0.
  void Reset(uint32_t users, const Factors& rows, std::span<const float> scales,
             const Adjacency& members);

  // Serves a user for each row of `queries`.
  void Score(const Factors& queries, Serve serve) const;

 private:
  void OfferBlock(Index first, std::span<const float> scores, Shortlist& list) const;

  // By falling length.
  Factors rows_;
  std::vector<float> lengths_;
  Adjacency members_;

  std::vector<int32_t> row_of_;  // By user, or -1.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_FACTOR_SCORES_H_
