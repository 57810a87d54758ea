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
  std::vector<Path> files = {trace(), trace_csv(), summary_csv(), scenario(), organic_journal()};
  std::erase_if(files,
                [&](const Path& file) { return !fs::exists(fs::symlink_status(file, ignored)); });
  for (const fs::directory_entry& entry : fs::directory_iterator(journals(), ignored)) {
    const Path& file = entry.path();
    if (absl::StartsWith(file.filename().string(), "arm-") && file.extension() == ".pb") {
      files.push_back(file);
    }
  }
  return files;
}

bool RunFolder::Holds(const Path& path) const {
  return std::ranges::any_of(ExistingFiles(),
                             [&](const Path& file) { return SameFile(file, path); });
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
  if (const std::vector<Path> files = ExistingFiles(); !overwrite && !files.empty()) {
    return Invalid(root_.string(), " already holds a run's ", files.front().filename().string(),
                   "; choose another --out, or add --overwrite to replace that run");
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
