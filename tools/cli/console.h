#ifndef LINKLOOP_TOOLS_CLI_CONSOLE_H_
#define LINKLOOP_TOOLS_CLI_CONSOLE_H_

#include <functional>
#include <string>

#include "absl/status/status.h"

namespace linkloop {

// Where a command's words go.
struct Console {
  std::function<absl::Status(const std::string&)> print;  // What it was asked for.
  std::function<void(const std::string&)> say;            // Progress, and what it read.
  bool redraws = false;  // Whether a line that is said can be replaced.
};

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_CONSOLE_H_
