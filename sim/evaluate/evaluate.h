// One-shot evaluation: every user gets a list, which is compared with the test links and then added
// to the training graph.

#ifndef LINKLOOP_SIM_EVALUATE_EVALUATE_H_
#define LINKLOOP_SIM_EVALUATE_EVALUATE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/metrics/tracker.h"
#include "proto/offline.pb.h"
#include "sim/evaluate/columns.h"
#include "sim/evaluate/offline.h"
#include "sim/evaluate/roc.h"

namespace linkloop {

struct ScoreTable {
  struct Row {
    std::string name;
    Readings values;                            // Means over the repeats, if each defines it.
    Readings spreads;                           // Standard deviations, with more than one repeat.
    std::vector<std::vector<RocPoint>> curves;  // By repeat, if asked for.
  };

  uint32_t repeats = 1;
  std::vector<ScoreColumn> columns;
  std::vector<Row> rows;  // The training graph's, and then each predictor's.
  std::vector<std::string> notes;
};

absl::StatusOr<ScoreTable> Evaluate(const proto::Evaluation& evaluation,
                                    const OfflineOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_EVALUATE_H_
