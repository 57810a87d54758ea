#ifndef LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_
#define LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "sim/output/output_file.h"

namespace linkloop {

// The files of one run: a study, or a list of studies that each have a folder within. Whatever else
// is there is left alone.
class RunFolder {
 public:
  using Path = std::filesystem::path;

  explicit RunFolder(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }
  Path trace() const { return root_ / "trace.pb"; }
  Path trace_csv() const { return root_ / "trace.csv"; }
  Path summary_csv() const { return root_ / "summary.csv"; }
  Path mixing_csv() const { return root_ / "mixing.csv"; }
  Path scenario() const { return root_ / "scenario.txtpb"; }
  Path report() const { return root_ / "report.html"; }
  Path organic_journal() const { return journals() / "organic.pb"; }
  Path journal(uint32_t arm, uint32_t replicate) const;

  // That of a step within the log that a later event has closed, and that of any later step. Only
  // the first still holds once the log has grown.
  Path checkpoint(uint32_t arm, uint32_t replicate, bool closed) const;

  bool IsRun() const;

  // The folder for one of several studies, which count from 0.
  RunFolder ForStudy(size_t index, const std::string& name) const;

  // Those that it lists. None if it is a single study.
  std::vector<RunFolder> Studies() const { return Listed(/*only_begun=*/false); }

  // Those of them that the last run has reached, or else itself. The others may be of a shorter
  // log.
  std::vector<RunFolder> BegunStudies() const;

  // Refuses a file to write to if it is part of any run, or is one of the `inputs`.
  static absl::Status CheckDestination(const Path& path, std::span<const Path> inputs = {});

  // Whether a run that reads `inputs` may go here. Changes nothing.
  absl::Status CheckAvailable(bool overwrite, std::span<const Path> inputs) const;

  // Removes any run that it holds. The caller must have its lock.
  absl::Status Clear() const;

  // Each makes it ready, for a study or as the list of several.
  absl::Status Prepare() const;
  absl::Status List(std::span<const RunFolder> studies, size_t begun) const;

 private:
  Path journals() const { return root_ / "journals"; }
  Path checkpoints() const { return root_ / "checkpoints"; }
  Path study_list() const { return root_ / "studies.txt"; }
  std::vector<Path> ExistingFiles() const;
  bool Holds(const Path& path) const;
  std::vector<RunFolder> Listed(bool only_begun) const;

  Path root_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_
