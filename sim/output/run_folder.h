#ifndef LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_
#define LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/output/output_file.h"

namespace linkloop {

// The files of one run: a study, or a list of studies that each have a folder within. Whatever else
// is there is left alone.
class RunFolder {
 public:
  using Path = std::filesystem::path;

  static constexpr const char* kMixingHeading = "arm,replicate,source_group,target_group,links";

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

  // Whether a run that reads `inputs` may go here, with its studies in `studies`: this folder
  // alone, or folders within it. Changes nothing.
  absl::Status CheckAvailable(std::span<const RunFolder> studies, bool has_groups, bool overwrite,
                              std::span<const Path> inputs) const;

  // These remove or move any run that it holds. The caller must have its lock.
  absl::Status Clear() const;
  absl::Status MoveTo(const RunFolder& other) const;

  // It runs again from anywhere, and also after a move together with the files that it names.
  absl::Status WriteScenario(const proto::Scenario& content) const;

  // Each makes it ready, for a study or as the list of several.
  absl::Status Prepare() const;
  absl::Status List(std::span<const RunFolder> studies, size_t begun) const;

 private:
  enum class Contents { kStudy, kStudyWithGroups, kListOfStudies };

  Path journals() const { return root_ / "journals"; }
  Path checkpoints() const { return root_ / "checkpoints"; }
  Path study_list() const { return root_ / "studies.txt"; }
  std::vector<Path> FilesNamedAs(Contents contents) const;
  std::vector<Path> OwnFiles() const;
  bool OwnsMixing() const;
  absl::Status CheckRoomFor(Contents contents, bool overwrite, std::span<const Path> inputs) const;
  void RemoveEmptyFolders(std::span<const RunFolder> studies) const;
  bool Holds(const Path& path) const;
  std::vector<RunFolder> Listed(bool only_begun) const;

  Path root_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_RUN_FOLDER_H_
