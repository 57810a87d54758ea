#ifndef LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_
#define LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_

#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "sim/output/message_file.h"

namespace linkloop {

// The files of one run. Whatever else is in the folder is left alone.
class RunFolder {
 public:
  using Path = std::filesystem::path;

  explicit RunFolder(Path root) : root_(std::move(root)) {}

  Path trace() const { return root_ / "trace.pb"; }
  Path trace_csv() const { return root_ / "trace.csv"; }
  Path summary_csv() const { return root_ / "summary.csv"; }
  Path scenario() const { return root_ / "scenario.txtpb"; }
  Path organic_journal() const { return journals() / "organic.pb"; }
  Path journal(uint32_t arm, uint32_t replicate) const;

  // Refuses a file to write to if it is part of any run, or is the log at `events`.
  static absl::Status CheckDestination(const Path& path, const Path& events = {});

  // Whether a run on the log at `events` may go here. Changes nothing.
  absl::Status CheckAvailable(bool overwrite, const Path& events) const;

  // Makes the folder ready and creates the trace. Of two runs that try at once, one fails.
  absl::StatusOr<MessageWriter> Claim(bool overwrite) const;

 private:
  Path journals() const { return root_ / "journals"; }
  std::vector<Path> ExistingFiles() const;
  bool Holds(const Path& path) const;

  Path root_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_
