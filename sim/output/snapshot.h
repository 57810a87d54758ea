// One step of one arm, rebuilt from a run's journals.

#ifndef LINKLOOP_SIM_OUTPUT_SNAPSHOT_H_
#define LINKLOOP_SIM_OUTPUT_SNAPSHOT_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/output/journal.h"
#include "sim/output/run_folder.h"

namespace linkloop {

struct Snapshot {
  struct Edge {
    Time time;  // When it got its origin.
    Link link;
    absl::string_view origin;
  };

  Population population;
  std::vector<Edge> links;        // By time, source and target.
  std::vector<Label> labels;      // By user.
  std::vector<Suggestion> lists;  // Of that step's round.
};

// The header must outlive it.
absl::StatusOr<Snapshot> ReadSnapshot(const RunFolder& folder, const proto::Header& header,
                                      uint32_t arm, uint32_t replicate, uint32_t step);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_SNAPSHOT_H_
