#include "sim/output/folder_lock.h"

#include <sys/file.h>

#include <cerrno>

#include "core/status.h"
#include "sim/output/output_file.h"

namespace linkloop {

absl::StatusOr<FolderLock> FolderLock::Take(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return CannotWrite(folder, error);
  std::FILE* const file = std::fopen((folder / kFile).c_str(), "ae");
  if (file == nullptr) return CannotWrite(folder);
  FolderLock lock(file);
  // Any other failure means that the file system has no locks, as on some clusters.
  if (flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return lock;
  return Invalid("another run is writing to ", folder.string(),
                 "; wait for it, or choose another --out");
}

}  // namespace linkloop
