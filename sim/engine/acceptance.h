// Which of the suggestions shown become links.

#ifndef LINKLOOP_SIM_ENGINE_ACCEPTANCE_H_
#define LINKLOOP_SIM_ENGINE_ACCEPTANCE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/draws.h"
#include "core/graph/batch.h"
#include "proto/scenario.pb.h"

namespace linkloop {

struct Suggestion {
  Link link;
  double score = 0;
  double reluctance = 0;  // The user's draw over the probability of acceptance.
  uint32_t rank = 0;      // From 1.
  bool accepted = false;
};

// Rank r is accepted with probability accept / log2(r + 1). With a budget, a round instead accepts
// that many suggestions: those of least reluctance.
class Acceptance {
 public:
  explicit Acceptance(const proto::Scenario& scenario);

  // `draws` are those of the round and the user.
  double Reluctance(Draws draws, uint32_t rank) const {
    return draws.Uniform(rank) * inverse_probability_[rank - 1];
  }

  // Whether a suggestion can be accepted, whatever else the round shows.
  bool InReach(double reluctance) const { return reluctance < limit_; }

  // Marks the accepted ones among all of a round's suggestions, or among all those in reach.
  void Decide(std::span<Suggestion> suggestions) const;

  // The acceptances of a round in which everyone gets a full list.
  double Expected(size_t audience) const;

 private:
  std::vector<double> inverse_probability_;  // By rank.
  uint32_t budget_;                          // 0 for none.
  double limit_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ACCEPTANCE_H_
