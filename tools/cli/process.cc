// The program's dealings with its process.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "sim/output/output_file.h"
#include "sim/stop.h"
#include "tools/cli/program.h"

namespace linkloop {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

// A new file gets the lowest free descriptor. If that were a closed standard stream's, then what is
// printed would go into the file. So /dev/null takes the place of each closed stream.
void OpenClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", O_RDWR);
  }
}

// The first signal asks a run to stop at a checkpoint. A second Ctrl-C ends it at once.
void CatchSignals() {
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action = {};
    action.sa_handler = [](int caught) {
      caught_signal = caught;
      stop_requested = true;
    };
    action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

int Main(const std::vector<std::string>& program, const std::vector<std::string>& arguments) {
  OpenClosedStreams();
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  if (!arguments.empty() && arguments.front() == "run") CatchSignals();
  const Console console = {.print = [](const std::string& text) { return WriteFile("-", text); },
                           .say = [](const std::string& text) { std::cerr << text; },
                           .redraws = isatty(STDERR_FILENO) != 0};
  const absl::Status status = RunProgram(program, arguments, console);
  if (status.ok()) return 0;
  std::cerr << "linkloop: " << status.message() << '\n';
  if (caught_signal != 0) {
    // So that a shell or a scheduler sees why it ended.
    std::signal(caught_signal, SIG_DFL);
    std::raise(caught_signal);
  }
  return 1;
}

}  // namespace linkloop
