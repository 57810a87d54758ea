#ifndef LINKLOOP_CORE_SPELLING_H_
#define LINKLOOP_CORE_SPELLING_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace linkloop {

// The error for a `name` that is none of the `known` ones. It suggests the nearest, if one is near,
// and lists them all. `what` is the kind of name, such as "predictor".
absl::Status UnknownName(absl::string_view what, absl::string_view name,
                         const std::vector<std::string>& known);

// A user's text in quotes for a message, shortened and with control characters escaped.
std::string Quoted(absl::string_view text);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_SPELLING_H_
