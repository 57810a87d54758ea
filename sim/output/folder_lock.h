#ifndef LINKLOOP_SIM_OUTPUT_FOLDER_LOCK_H_
#define LINKLOOP_SIM_OUTPUT_FOLDER_LOCK_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace linkloop {

// Keeps other runs out of a folder while it lasts. The system lifts it if the process dies.
class FolderLock {
 public:
  static constexpr const char* kFile = ".lock";

  // Makes the folder if need be.
  static absl::StatusOr<FolderLock> Take(const std::filesystem::path& folder);

 private:
  explicit FolderLock(std::FILE* file) : file_(file, std::fclose) {}

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_FOLDER_LOCK_H_
