// Sums over walks for sixteen users at once, each in one lane of a row that every state has.
//
// A sweep sets each state's row to its gain times the sum of the rows that lead to it, so one pass
// over a link serves all lanes. Sweeps work in place (Gauss-Seidel), which about halves their
// number. Scores come from a last pass that changes no row, so that users with the same in-links
// get the same score wherever they stand in the order.

#ifndef LINKLOOP_CORE_PREDICT_WALK_ROWS_H_
#define LINKLOOP_CORE_PREDICT_WALK_ROWS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/graph/adjacency.h"
#include "core/predict/shortlist.h"
#include "core/predict/walk/row_kernels.h"
#include "core/predict/walk/walk.h"

namespace linkloop {

class WalkRows {
 public:
  // Whether single precision can hold a walk, given the greatest sum from any state.
  static bool Holds(double greatest_sum) { return greatest_sum < 1e12; }

  // What Spread() leaves for Offer(). One serves many batches in turn.
  struct Scores {
    std::vector<Row> rows;
    std::vector<Row> scores;
    std::vector<Row> block_peaks;
    std::vector<Inflow> inflows;
    uint32_t passes = 0;    // Over all links.
    bool any_lost = false;  // Whether a score fell below single precision.
  };

  // A user's walks. Their scores are scaled by `start`, on top of `jump` times the shared ones.
  struct Source {
    Users contacts;
    double start = 0;
    double jump = 0;
  };

  // Sweeps end once what the walks would still add is within `tolerance` of what those beyond the
  // first link have added, and, with `far_pairs`, every score has settled. `shared` is by state,
  // or empty.
  WalkRows(const WalkGraph& walk, const std::vector<double>& shared, double tolerance,
           bool far_pairs);

  // For up to kRowLanes sources.
  void Spread(std::span<const Source> sources, Scores& result) const;

  // Offers the scores of one lane. False, with nothing offered, if too few are positive to fill the
  // list, since single precision may then have lost some.
  bool Offer(const Scores& result, size_t lane, double start, Shortlist& list) const;

  double Score(const Scores& result, size_t lane, double start, uint32_t state) const;

 private:
  Row TakeFirstLinks(std::span<const Source> sources, Scores& result) const;
  void SweepUntilSettled(const Row& first, Scores& result) const;

  const WalkGraph& walk_;
  double tolerance_;
  bool far_pairs_;
  RowGraph graph_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_ROWS_H_
