// Replacing the run in a folder without losing it. The old run waits in `.replaced/N` within the
// folder until a new one has finished there.

#ifndef LINKLOOP_SIM_OUTPUT_REPLACEMENT_H_
#define LINKLOOP_SIM_OUTPUT_REPLACEMENT_H_

#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "sim/output/run_folder.h"

namespace linkloop {

// The caller must hold the folder's lock.
class Replacement {
 public:
  explicit Replacement(RunFolder folder) : folder_(std::move(folder)) {}

  // Sets aside any run that the folder holds.
  absl::Status Begin();

  // For a new run that has finished, be it at the first attempt or a later one.
  absl::Status Succeed() const;

  // For one that cannot go on: puts the old run back in its place. Both this and the next return
  // `cause`, with what became of the old run.
  absl::Status Fail(const absl::Status& cause) const;

  // For one that can be resumed: the old run goes on waiting.
  absl::Status Pause(const absl::Status& cause) const;

 private:
  RunFolder Place(int number) const;

  RunFolder folder_;
  std::optional<RunFolder> old_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_REPLACEMENT_H_
