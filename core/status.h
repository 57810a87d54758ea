// Making and passing on the errors that a user can cause.

#ifndef LINKLOOP_CORE_STATUS_H_
#define LINKLOOP_CORE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace linkloop {

// An error whose message is the parts joined.
template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

}  // namespace linkloop

#define LINKLOOP_TRY(expression)                                              \
  do {                                                                        \
    if (absl::Status linkloop_status = (expression); !linkloop_status.ok()) { \
      return linkloop_status;                                                 \
    }                                                                         \
  } while (false)

// Assigns the value of an absl::StatusOr to `target`, or returns its error.
#define LINKLOOP_ASSIGN(target, expression) \
  LINKLOOP_ASSIGN_VIA(LINKLOOP_JOIN(linkloop_result_, __LINE__), target, expression)
#define LINKLOOP_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                           \
  if (!result.ok()) return result.status();             \
  target = *std::move(result)
#define LINKLOOP_JOIN(a, b) LINKLOOP_JOIN_EXPANDED(a, b)
#define LINKLOOP_JOIN_EXPANDED(a, b) a##b

#endif  // LINKLOOP_CORE_STATUS_H_
