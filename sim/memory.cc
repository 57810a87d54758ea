#include "sim/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "absl/strings/str_format.h"
#include "core/status.h"

namespace linkloop {
namespace {

// The machine's, or a limit that a container or Slurm set on the process's group or one above it.
double GrantedMemory() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.rfind(':') + 1);;
         group = group.parent_path()) {
      std::ifstream file(root +
                         (group / (unified ? "memory.max" : "memory.limit_in_bytes")).string());
      if (double most = 0; file >> most) limit = std::min(limit, most);
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

}  // namespace

double MemoryLimit() {
  static const double granted = GrantedMemory();
  double limit = granted;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0)
      limit = std::min(limit, static_cast<double>(own.rlim_cur));
  }
  return limit;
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
