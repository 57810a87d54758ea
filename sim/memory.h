// How much memory this process may use.

#ifndef LINKLOOP_SIM_MEMORY_H_
#define LINKLOOP_SIM_MEMORY_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace linkloop {

// In bytes: the lesser of `ulimit -v` and `ulimit -d`, or infinity. Unlike the other limits, these
// also count memory that is mapped but never touched.
double AddressSpaceLimit();

// In bytes: the least of the machine's memory, the control groups' limit and AddressSpaceLimit().
double MemoryLimit();

// Refuses work that needs at least `bytes`, if that is more.
absl::Status CheckMemory(double bytes, absl::string_view work, absl::string_view remedy);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_MEMORY_H_
