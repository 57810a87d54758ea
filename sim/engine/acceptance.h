// Which of the suggestions shown become links.

#ifndef LINKLOOP_SIM_ENGINE_ACCEPTANCE_H_
#define LINKLOOP_SIM_ENGINE_ACCEPTANCE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "core/metrics/group_mixing.h"
#include "core/predict/shortlist.h"
#include "proto/scenario.pb.h"

namespace linkloop {

struct Suggestion {
  Link link;
  double score = 0;
  double reluctance = 0;  // It is accepted if this is below 1.
  uint32_t rank = 0;      // From 1.
  bool accepted = false;
};

// What users can tell about an account.
struct Society {
  const Graph& graph;
  const Groups& groups;
  std::span<const Label> communities;  // They stand in if there are no groups.
};

// The number of links that a round accepts, if the options set it. A dose times the audience is
// rounded down after adding `rounding`, which lies between 0 and 1.
std::optional<uint64_t> BudgetOf(const proto::Arm& options, double audience, double rounding);

// An entry has a probability p: that of its rank, times its appeal, which is from 0 to 1. Its
// reluctance is a uniform draw over p. If the user takes at most one, the entries and the option of
// none instead race on exponential draws, so an entry wins with probability p / (1 + the sum of p).
// With a budget, a round accepts that many suggestions: those of least reluctance.
class Acceptance {
 public:
  // `budget` is the round's, from BudgetOf().
  Acceptance(const proto::Arm& options, std::optional<uint64_t> budget);

  // Sets the reluctance of each entry of a user's list. `draws` are those of the round and user.
  void Weigh(const Society& society, UserId user, std::span<const Candidate> list, Draws draws,
             std::span<double> reluctances) const;

  // Whether a suggestion can be accepted, whatever else the round shows.
  bool InReach(double reluctance) const { return reluctance < limit_; }

  // Marks the accepted ones among all of a round's suggestions, or among all those in reach.
  void Decide(std::span<Suggestion> suggestions) const;

  // The acceptances of a round in which everyone gets a full list of full appeal.
  double Expected(double audience) const;

 private:
  double Appeal(const Society& society, UserId user, UserId account) const;

  std::vector<double> inverse_probability_;  // By rank.
  double popular_bias_;
  double group_bias_;
  double contact_bias_;
  bool at_most_one_;
  std::optional<uint64_t> budget_;
  double limit_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ACCEPTANCE_H_
