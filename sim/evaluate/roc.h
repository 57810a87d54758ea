// Test links ranked against pairs that are no link.

#ifndef LINKLOOP_SIM_EVALUATE_ROC_H_
#define LINKLOOP_SIM_EVALUATE_ROC_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/draws.h"
#include "core/graph/batch.h"
#include "sim/evaluate/split.h"

namespace linkloop {

struct RocSample {
  // Takes all of each kind, or a uniform sample where scoring them all would take too long. Without
  // direction a pair stands once.
  RocSample(const Split& split, bool undirected, Draws draws);

  // Says how many were sampled, or is empty.
  std::string Describe() const;

  std::vector<Link> pairs;  // The test links, and then the others.
  size_t links = 0;
  bool all_links = true;
  bool all_others = true;
};

struct RocPoint {
  double false_positive_rate;
  double true_positive_rate;
};

// From (0, 0) to (1, 1), as the threshold falls. It leaves out points within 0.1% of the last.
std::vector<RocPoint> RocCurve(const RocSample& sample, std::span<const double> scores);

// The chance that a test link scores above a non-link, a tie counting a half. `scores` are those of
// the pairs, among which there must be a non-link.
double AreaUnderCurve(const RocSample& sample, std::span<const double> scores);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_ROC_H_
