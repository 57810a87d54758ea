#ifndef LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_
#define LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "tools/cli/console.h"

namespace linkloop {

// Shows progress: in one line on a terminal, otherwise in a new one now and then.
class ProgressBar {
 public:
  explicit ProgressBar(const Console& console) : console_(console) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Clear(); }

  double seconds() const { return absl::ToDoubleSeconds(absl::Now() - start_); }

  void Show(double done) {
    if (IsDue()) Say(Bar(done, 40));
  }

  // One of several tasks, with the share of it that is done, if that is known.
  void ShowTask(const std::string& task, std::optional<double> done) {
    if (!IsDue()) return;
    Say(done ? task + " " + Bar(*done, 20) : absl::StrFormat("%s  %.0f s", task, shown_at_));
  }

  void Show(const std::string& line) {
    if (IsDue()) Say(line);
  }

  // Must come before any other text is said. On a terminal, the next progress is then due at once.
  void Clear() {
    if (console_.redraws && std::exchange(shown_at_, 0) > 0) console_.say("\x1b[2K");
  }

 private:
  bool IsDue() {
    const double now = seconds();
    if (now - shown_at_ < (console_.redraws ? 0.1 : 10)) return false;
    shown_at_ = now;
    return true;
  }

  std::string Bar(double done, int width) const {
    const std::string filled(static_cast<size_t>(done * width), '#');
    return absl::StrFormat("[%-*s] %3.0f%%  %.0f s", width, filled, 100 * done, shown_at_);
  }

  // On a terminal, the line replaces the last one, and is cut off if it is too long to fit: the
  // codes turn wrapping off, erase the old line, and turn wrapping on again.
  void Say(const std::string& line) const {
    console_.say(console_.redraws ? "\x1b[?7l\x1b[2K" + line + "\x1b[?7h\r" : line + "\n");
  }

  const Console& console_;
  absl::Time start_ = absl::Now();
  double shown_at_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_PROGRESS_BAR_H_
