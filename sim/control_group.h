// The limits that a container, systemd or Slurm sets through Linux's control groups.

#ifndef LINKLOOP_SIM_CONTROL_GROUP_H_
#define LINKLOOP_SIM_CONTROL_GROUP_H_

#include <filesystem>
#include <limits>

namespace linkloop {

// Each is infinite if no group sets it.
struct ControlGroupLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();  // CPU seconds a second, such as 1.5.
};

// The tightest limits of this process's groups and of the groups above them, in cgroup v1 and v2.
// `root` is the folder that holds proc/ and sys/.
ControlGroupLimits ReadControlGroupLimits(const std::filesystem::path& root = "/");

}  // namespace linkloop

#endif  // LINKLOOP_SIM_CONTROL_GROUP_H_
