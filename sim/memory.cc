#include "sim/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "absl/strings/str_format.h"
#include "core/status.h"
#include "sim/control_group.h"

namespace linkloop {

double AddressSpaceLimit() {
  double limit = std::numeric_limits<double>::infinity();
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0 && own.rlim_cur != RLIM_INFINITY)
      limit = std::min(limit, static_cast<double>(own.rlim_cur));
  }
  return limit;
}

double MemoryLimit() {
  static const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  static const double control_group = ReadControlGroupLimits().bytes;
  return std::min({machine, control_group, AddressSpaceLimit()});
}

absl::Status CheckMemory(double bytes, absl::string_view work, absl::string_view remedy) {
  const double limit = MemoryLimit();
  if (bytes <= limit) return absl::OkStatus();
  return Invalid(work,
                 absl::StrFormat(" needs at least %.3g GB of memory, and there is %.3g GB; ",
                                 bytes / 1e9, limit / 1e9),
                 remedy);
}

}  // namespace linkloop
