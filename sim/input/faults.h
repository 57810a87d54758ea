// What can go wrong in reading a row, told apart by the code of the status. An error made with
// Invalid() is about the row too, but cannot be skipped.

#ifndef LINKLOOP_SIM_INPUT_FAULTS_H_
#define LINKLOOP_SIM_INPUT_FAULTS_H_

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace linkloop {

// The row cannot be read, but the next may be.
template <typename... Parts>
absl::Status BadRow(const Parts&... parts) {
  return absl::DataLossError(absl::StrCat(parts...));
}
inline bool IsBadRow(const absl::Status& status) { return absl::IsDataLoss(status); }

// The file's last line stops in the middle.
inline absl::Status CutShort() {
  return absl::OutOfRangeError("the last line is cut short; mend or remove it");
}
inline bool IsCutShort(const absl::Status& status) { return absl::IsOutOfRange(status); }

// The row is not at fault, and the message needs no line.
template <typename... Parts>
absl::Status Failure(const Parts&... parts) {
  return absl::UnavailableError(absl::StrCat(parts...));
}

// An error about a row, with its place in front. Any other is passed on as it is.
inline absl::Status AtRow(absl::string_view place, const absl::Status& status) {
  if (!IsBadRow(status) && !IsCutShort(status) && !absl::IsInvalidArgument(status)) return status;
  return absl::InvalidArgumentError(absl::StrCat(place, status.message()));
}

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_FAULTS_H_
