// Lists from scores that are products of a user's row and a candidate's.
//
// Candidates are ordered by the length of their row, and multiplied a block at a time with all the
// users of a batch who are still to be served. A product is at most that of the lengths, so a list
// ends at the first block from which none can reach its floor.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_FACTOR_SCORES_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_FACTOR_SCORES_H_

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/graph/adjacency.h"
#include "core/predict/factor/dense.h"
#include "core/predict/predictor.h"

namespace linkloop {

// What a score has beyond the product. Each part may be left out.
struct BeyondProduct {
  // A term for each pair, and the most that it can be for a candidate.
  std::function<float(UserId user, UserId candidate)> term{};
  std::function<float(UserId candidate)> most{};

  // Otherwise the product counts as 0.
  std::function<bool(UserId user, UserId candidate, float product)> trusts{};

  // The score as a function of the sum, which never falls, and the least sum that gives a score.
  std::function<double(UserId user, double sum)> score{};
  std::function<double(UserId user, double score)> sum{};
};

class FactorScores {
 public:
  // Row i of `rows`, over `scales[i]`, is that of all the users `members[i]`. Others' are 0.
  void Reset(uint32_t users, const Factors& rows, std::span<const float> scales,
             const Adjacency& members, BeyondProduct beyond = {});

  // Serves a user for each row of `queries`.
  void Score(const Factors& queries, Serve serve) const;

 private:
  // Of the rows from some block on.
  struct Bound {
    float length = 0;
    float term = 0;
  };

  double Needed(const Shortlist& list) const;
  double ScoreOf(UserId user, UserId candidate, float product) const;
  void OfferBlock(Index first, std::span<const float> products, Shortlist& list) const;

  BeyondProduct beyond_;
  Factors rows_;
  Adjacency members_;
  std::vector<float> most_;      // By row: the greatest term of its members.
  std::vector<Bound> bounds_;    // By block.
  std::vector<int32_t> row_of_;  // By user, or -1.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_FACTOR_SCORES_H_
