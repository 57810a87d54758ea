// Where users and groups stand in each arm at one step, worked out from a run's journals.

#ifndef LINKLOOP_SIM_OUTPUT_STANDINGS_H_
#define LINKLOOP_SIM_OUTPUT_STANDINGS_H_

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/graph/batch.h"
#include "proto/trace.pb.h"
#include "sim/output/run_folder.h"

namespace linkloop {

// Users are classed by their in-degree in the control: 0, 1 to 9, 10 to 99, 100 to 999, and more.
inline constexpr size_t kDegreeClasses = 5;

// The links from one group to another, where there are any. A Link stands for the pair of groups.
using Mixing = std::map<Link, int64_t>;

// Means over the replicates. Gains are in-links beyond the control's.
struct Standing {
  struct Gainer {
    std::string id;
    std::string handle;
    std::string group;
    double before = 0;
    double gain = 0;
  };

  std::vector<double> in_degrees;  // The number of users with each.
  std::vector<double> out_degrees;
  std::vector<Gainer> gainers;  // The ten who gained most.
  std::array<double, kDegreeClasses> class_gains{};
  std::vector<Mixing> mixing;  // By replicate.
};

struct Standings {
  uint32_t users = 0;
  std::array<uint32_t, kDegreeClasses> class_users{};
  std::vector<Standing> arms;
};

absl::StatusOr<Standings> ReadStandings(const RunFolder& folder, const proto::Header& header,
                                        uint32_t step);

// arm,replicate,source_group,target_group,links
absl::Status WriteMixingCsv(const proto::Header& header, const Standings& standings,
                            const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_STANDINGS_H_
