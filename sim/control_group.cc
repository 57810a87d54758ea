#include "sim/control_group.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_split.h"

namespace linkloop {
namespace {

// The folders of a group and of all groups above it. Some may be absent: a container often has its
// own group mounted as the top one.
std::vector<std::filesystem::path> GroupAndAncestors(const std::filesystem::path& mount,
                                                     const std::filesystem::path& group) {
  std::vector<std::filesystem::path> folders = {mount};
  for (const std::filesystem::path& name : group.relative_path())
    folders.push_back(folders.back() / name);
  return folders;
}

// For no limit, v2 has "max" and v1 has a huge number.
void ApplyMemoryLimit(std::ifstream file, ControlGroupLimits& limits) {
  if (double bytes = 0; file >> bytes) limits.bytes = std::min(limits.bytes, bytes);
}

// The group may use `quota` microseconds of CPU time in each `period`. For no limit, the quota is
// "max" in v2 and -1 in v1.
void ApplyCpuQuota(std::istream& quota_file, std::istream& period_file,
                   ControlGroupLimits& limits) {
  double quota = 0;
  double period = 0;
  if (quota_file >> quota && period_file >> period && quota > 0 && period > 0)
    limits.cores = std::min(limits.cores, quota / period);
}

}  // namespace

ControlGroupLimits ReadControlGroupLimits(const std::filesystem::path& root) {
  const std::filesystem::path mounts = root / "sys/fs/cgroup";
  ControlGroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is "4:cpu,cpuacct:/group" in v1, and "0::/group" in v2. The group may have colons too.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3) continue;
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',', absl::SkipEmpty());
    const std::string& group = fields[2];
    if (controllers.empty()) {
      for (const auto& folder : GroupAndAncestors(mounts, group)) {
        ApplyMemoryLimit(std::ifstream(folder / "memory.max"), limits);
        std::ifstream quota_and_period(folder / "cpu.max");
        ApplyCpuQuota(quota_and_period, quota_and_period, limits);
      }
    }
    if (absl::c_linear_search(controllers, "memory")) {
      for (const auto& folder : GroupAndAncestors(mounts / "memory", group))
        ApplyMemoryLimit(std::ifstream(folder / "memory.limit_in_bytes"), limits);
    }
    if (absl::c_linear_search(controllers, "cpu")) {
      for (const auto& folder : GroupAndAncestors(mounts / "cpu", group)) {
        std::ifstream quota(folder / "cpu.cfs_quota_us");
        std::ifstream period(folder / "cpu.cfs_period_us");
        ApplyCpuQuota(quota, period, limits);
      }
    }
  }
  return limits;
}

}  // namespace linkloop
