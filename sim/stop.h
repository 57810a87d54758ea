// A request to stop, as Ctrl-C makes. Like a signal, it is for the whole process.

#ifndef LINKLOOP_SIM_STOP_H_
#define LINKLOOP_SIM_STOP_H_

#include <atomic>

#include "absl/status/status.h"

namespace linkloop {

// Safe to set in a signal handler. Whoever sets it clears it, once the work has returned.
inline std::atomic<bool> stop_requested = false;

// Long work calls this between its parts.
inline absl::Status CheckStop() {
  return stop_requested ? absl::CancelledError("stopped") : absl::OkStatus();
}

}  // namespace linkloop

#endif  // LINKLOOP_SIM_STOP_H_
