#include "sim/output/replacement.h"

#include "absl/strings/str_cat.h"
#include "core/status.h"

namespace linkloop {

absl::Status Replacement::Begin() {
  if (!folder_.IsRun()) return absl::OkStatus();
  // Runs that earlier attempts set aside stay as they are.
  int number = 1;
  while (RunFolder(shelf() / absl::StrCat(number)).IsRun()) ++number;
  const RunFolder place(shelf() / absl::StrCat(number));
  LINKLOOP_TRY(folder_.MoveTo(place));
  old_ = place;
  return absl::OkStatus();
}

absl::Status Replacement::Succeed() const {
  std::error_code error;
  std::filesystem::remove_all(shelf(), error);
  return error ? Invalid("cannot remove ", shelf().string(), ": ", error.message())
               : absl::OkStatus();
}

absl::Status Replacement::Fail(const absl::Status& cause) const {
  if (!old_ || !folder_.Clear().ok() || !old_->MoveTo(folder_).ok()) return Pause(cause);
  std::error_code not_empty;
  std::filesystem::remove(old_->root(), not_empty);
  std::filesystem::remove(shelf(), not_empty);
  return {cause.code(),
          absl::StrCat(cause.message(), ". The run in ", folder_.root().string(), " is as it was")};
}

absl::Status Replacement::Pause(const absl::Status& cause) const {
  if (!old_) return cause;
  return {cause.code(), absl::StrCat(cause.message(), ". The old run is kept in ",
                                     old_->root().string(), " until the new one finishes")};
}

}  // namespace linkloop
