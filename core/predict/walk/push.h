// Sums over one user's walks, taken only as far as they matter to that user's list.
//
// Weight that has arrived at a state waits there until it is worth pushing on: until all the score
// that it would yield, divided by the state's links, exceeds `tolerance` times the last score of
// the list so far (after Andersen, Chung and Lang, 2006). So scores are never too high, and
// together they are too low by at most tolerance x that last score x the links of the states where
// weight waits. All states of a level push at once, which keeps users who are placed alike equal.
//
// Pushing from a hub would cost each of its followers all its links. So the sums from a hub are
// found once a round, and a user takes the top of them instead (after Jeh and Widom, 2003), with a
// sample of any long tie. A hub may then leave out of a score as much as the last that it gave, and
// in such a tie that score itself.

#ifndef LINKLOOP_CORE_PREDICT_WALK_PUSH_H_
#define LINKLOOP_CORE_PREDICT_WALK_PUSH_H_

#include <cstdint>
#include <vector>

#include "core/predict/predictor.h"
#include "core/predict/tiers.h"
#include "core/predict/walk/walk.h"
#include "core/sparse_sums.h"

namespace linkloop {

class WalkPush {
 public:
  // Less than this counts as none.
  static constexpr double kLeastWeight = 1e-280;

  // `yield` is the walk's SumsFrom() its worths. Without `shares_hubs` all pushing is plain.
  WalkPush(const Graph& graph, const WalkGraph& walk, const std::vector<double>& yield,
           const Request& request, double tolerance, bool shares_hubs);

  // The scores by state of the walks that start with a link to each of `contacts`, before their
  // start weight. The list's last score is known to reach `floor`, in the same terms. The result
  // lasts until the thread's next call. Adds an estimate of its cost to `cycles`.
  const SparseSums<double>& Spread(Users contacts, const Shortlist& list, double floor,
                                   size_t& cycles) const;

 private:
  class Search;

  struct State {
    double gain;
    double worth;
    float urgency;  // The score for each link that a unit of waiting weight would yield.
    uint32_t hub;   // An index into `hubs_`, or kNone.
  };

  struct ToHub {
    double importance;  // The most that it adds to the other hub's score, or to one beyond it.
    uint32_t state;
    double score;
  };

  struct Hub {
    std::vector<ToHub> hubs;  // By falling importance.
    Tiers scores;             // Of the other states.
    bool complete = true;
  };

  void SumFromHubs(const Request& request);
  Hub SumFrom(uint32_t state) const;

  const Graph& graph_;
  const WalkGraph& walk_;
  Ties ties_;
  uint32_t length_;
  double tolerance_;
  bool far_pairs_;
  std::vector<State> states_;
  size_t least_hub_links_ = 0;
  std::vector<Hub> hubs_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_PUSH_H_
