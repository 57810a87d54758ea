#ifndef LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_
#define LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_

#include <string>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "tools/cli/console.h"

namespace linkloop {

// Shows progress: in one line on a terminal, otherwise in a new one now and then.
class ProgressBar {
 public:
  explicit ProgressBar(const Console& console) : console_(console) {}

  double seconds() const { return absl::ToDoubleSeconds(absl::Now() - start_); }

  void Show(double done) {
    if (!IsDue()) return;
    constexpr int kWidth = 40;
    const std::string bar(static_cast<size_t>(done * kWidth), '#');
    Say(absl::StrFormat("[%-*s] %3.0f%%  %.0f s", kWidth, bar, 100 * done, shown_at_));
  }

  void Show(const std::string& line) {
    if (IsDue()) Say(line);
  }

  void Clear() const {
    if (console_.redraws && shown_at_ > 0) console_.say("\x1b[2K");
  }

 private:
  bool IsDue() {
    const double now = seconds();
    if (now - shown_at_ < (console_.redraws ? 0.1 : 10)) return false;
    shown_at_ = now;
    return true;
  }

  void Say(const std::string& line) const { console_.say(line + (console_.redraws ? "\r" : "\n")); }

  const Console& console_;
  absl::Time start_ = absl::Now();
  double shown_at_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_
