#ifndef LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_
#define LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_

#include <unistd.h>

#include <iostream>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace linkloop {

// Shows progress on standard error: a bar on a terminal, otherwise a line now and then.
class ProgressBar {
 public:
  double seconds() const { return absl::ToDoubleSeconds(absl::Now() - start_); }

  void Show(double done) {
    const double now = seconds();
    if (now - shown_at_ < (on_terminal_ ? 0.1 : 10)) return;
    shown_at_ = now;
    constexpr int kWidth = 40;
    const std::string bar(static_cast<size_t>(done * kWidth), '#');
    std::cerr << absl::StrFormat("[%-*s] %3.0f%%  %.0f s%s", kWidth, bar, 100 * done, now,
                                 on_terminal_ ? "\r" : "\n");
  }

  void Clear() const {
    if (on_terminal_ && shown_at_ > 0) std::cerr << "\x1b[2K";
  }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  absl::Time start_ = absl::Now();
  double shown_at_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_
