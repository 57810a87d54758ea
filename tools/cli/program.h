// The `linkloop` program as a library, for Python and for a program that adds predictors.

#ifndef LINKLOOP_TOOLS_CLI_PROGRAM_H_
#define LINKLOOP_TOOLS_CLI_PROGRAM_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tools/cli/console.h"

namespace linkloop {

// Does the command that the arguments give. `program` are the words that would start it anew.
absl::Status RunProgram(const std::vector<std::string>& program, std::vector<std::string> arguments,
                        const Console& console);

// The same for a process of its own, with its streams and signals. Returns the exit status.
int Main(const std::vector<std::string>& program, const std::vector<std::string>& arguments);

// The same for the main() of an executable, in which OpenBLAS then starts no threads. A shared
// library cannot link this one.
int Main(int argc, char** argv);

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_PROGRAM_H_
