// One round's lists from a walk, by rows or by pushes. It adds what neither of those knows: the
// walks that jump after ending at a user without links.

#ifndef LINKLOOP_CORE_PREDICT_WALK_WALK_LISTS_H_
#define LINKLOOP_CORE_PREDICT_WALK_WALK_LISTS_H_

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "core/predict/predictor.h"
#include "core/predict/tiers.h"
#include "core/predict/walk/push.h"
#include "core/predict/walk/rows.h"
#include "core/predict/walk/walk.h"

namespace linkloop {

class WalkLists {
 public:
  WalkLists(const Graph& graph, Walk walk, Ties ties);

  // Comes first.
  absl::Status SumJumps(double tolerance);

  const Graph& graph() const { return graph_; }
  const WalkGraph& states() const { return states_; }

  WalkRows MakeRows(double tolerance, bool far_pairs) const {
    return {states_, after_jump_, tolerance, far_pairs};
  }

  WalkRows::Source SourceFor(UserId user) const;
  std::vector<WalkRows::Source> SourcesFor(Users users) const;

  // False, with nothing offered, if the list is one for pushes.
  bool OfferFromRows(const WalkRows& rows, const WalkRows::Source& source,
                     const WalkRows::Scores& scores, size_t lane, Shortlist& list) const;

  // Returns an estimate of the processor cycles that it took.
  size_t OfferFromPushes(const WalkPush& push, Shortlist& list) const;

 private:
  double AfterJump(UserId user) const;

  template <typename Reached, typename Visit>
  void ForBestUnreached(double jump, const Shortlist& list, Reached reached, Visit visit) const;

  template <typename Reached, typename Own>
  bool Answer(double jump, Reached reached, Own own, Shortlist& list) const;

  const Graph& graph_;
  Walk walk_;
  Ties ties_;
  WalkGraph states_;

  std::vector<double> stranded_;  // By state: the walks from it that end in a jump.
  std::vector<double>
      after_jump_;        // By state: the scores after one, which sum to 1 over all users.
  double unreached_ = 0;  // That of a user who is no state.
  Tiers by_jump_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_WALK_LISTS_H_
