#include "sim/output/run_folder.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "core/status.h"

namespace linkloop {

namespace fs = std::filesystem;

fs::path RunFolder::journal(uint32_t arm, uint32_t replicate) const {
  return journals() / absl::StrCat("arm-", arm, "-replicate-", replicate, ".pb");
}

std::vector<fs::path> RunFolder::ExistingFiles() const {
  std::error_code ignored;
  std::vector<Path> files = {trace_csv(), summary_csv(), scenario(), organic_journal()};
  std::erase_if(files,
                [&](const Path& file) { return !fs::exists(fs::symlink_status(file, ignored)); });
  for (const fs::directory_entry& entry : fs::directory_iterator(journals(), ignored)) {
    const Path& file = entry.path();
    if (absl::StartsWith(file.filename().string(), "arm-") && file.extension() == ".pb") {
      files.push_back(file);
    }
  }
  // The trace goes last, so that what an interrupted --overwrite leaves is still a run.
  if (fs::exists(trace(), ignored)) files.push_back(trace());
  return files;
}

bool RunFolder::Holds(const Path& path) const {
  return std::ranges::any_of(ExistingFiles(),
                             [&](const Path& file) { return SameFile(file, path); });
}

absl::Status RunFolder::CheckDestination(const Path& path, const Path& events) {
  if (SameFile(path, events))
    return Invalid(path.string(), " is the log itself; name another file");
  std::error_code ignored;
  const Path folder = fs::weakly_canonical(path, ignored).parent_path();
  for (const RunFolder& run : {RunFolder(folder), RunFolder(folder.parent_path())}) {
    if (fs::exists(run.trace(), ignored) && run.Holds(path)) {
      return Invalid(path.string(), " belongs to a run; name another file");
    }
  }
  return absl::OkStatus();
}

absl::Status RunFolder::CheckAvailable(bool overwrite, const Path& events) const {
  if (root_.empty()) return Invalid("there is no folder for the results; name one with --out");
  std::error_code ignored;
  if (fs::exists(root_, ignored) && !fs::is_directory(root_, ignored)) {
    return Invalid("--out is ", root_.string(), ", which is a file; it must be a folder");
  }
  if (Holds(events)) {
    return Invalid("the results would replace the log ", events.string(), "; choose another --out");
  }
  const std::vector<Path> files = ExistingFiles();
  if (!files.empty() && files.back() != trace()) {
    return Invalid(files.front().string(), " is not from a run, and would be replaced; ",
                   "choose another --out");
  }
  if (!files.empty() && !overwrite) {
    return Invalid(root_.string(), " already holds a run; choose another --out, or add ",
                   "--overwrite to replace it");
  }
  return absl::OkStatus();
}

absl::StatusOr<MessageWriter> RunFolder::Claim(bool overwrite) const {
  std::error_code error;
  fs::create_directories(journals(), error);
  if (overwrite) {
    for (const Path& file : ExistingFiles()) {
      if (!error) fs::remove(file, error);
    }
  }
  if (error) return Invalid("cannot write to ", root_.string(), ": ", error.message());
  return MessageWriter::Create(trace());
}

}  // namespace linkloop
