#include "sim/output/replacement.h"

#include "absl/strings/str_cat.h"
#include "core/status.h"

namespace linkloop {
namespace {

void RemoveIfEmpty(const RunFolder& place) {
  std::error_code not_empty;
  std::filesystem::remove(place.root(), not_empty);
  std::filesystem::remove(place.root().parent_path(), not_empty);
}

}  // namespace

RunFolder Replacement::Place(int number) const {
  return RunFolder(folder_.root() / ".replaced" / absl::StrCat(number));
}

absl::Status Replacement::Begin() {
  if (!folder_.IsRun()) return absl::OkStatus();
  // Runs that earlier attempts set aside stay as they are.
  int number = 1;
  while (Place(number).IsRun()) ++number;
  LINKLOOP_TRY(folder_.MoveTo(Place(number)));
  old_ = Place(number);
  return absl::OkStatus();
}

absl::Status Replacement::Succeed() const {
  for (int number = 1; Place(number).IsRun(); ++number) {
    LINKLOOP_TRY(Place(number).Clear());
    RemoveIfEmpty(Place(number));
  }
  return absl::OkStatus();
}

absl::Status Replacement::Fail(const absl::Status& cause) const {
  if (!old_ || !folder_.Clear().ok() || !old_->MoveTo(folder_).ok()) return Pause(cause);
  RemoveIfEmpty(*old_);
  return {cause.code(),
          absl::StrCat(cause.message(), ". The run in ", folder_.root().string(), " is as it was")};
}

absl::Status Replacement::Pause(const absl::Status& cause) const {
  if (!old_) return cause;
  return {cause.code(), absl::StrCat(cause.message(), ". The old run is kept in ",
                                     old_->root().string(), " until the new one finishes")};
}

}  // namespace linkloop
