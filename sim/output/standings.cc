#include "sim/output/standings.h"

#include <algorithm>
#include <utility>

#include "core/status.h"
#include "oneapi/tbb/parallel_for.h"
#include "sim/output/csv_writer.h"
#include "sim/output/journal.h"

namespace linkloop {
namespace {

constexpr size_t kGainers = 10;

// The counts of one network, which journals add to.
struct Counts {
  void Follow(const proto::Entry& entry, const Population& population) {
    in.resize(population.ids.size());
    out.resize(population.ids.size());
    const auto count = [&](const proto::Entry::Links& links, int change) {
      for (int i = 0; i < links.source_size(); ++i) {
        const Link link = {links.source(i), links.target(i)};
        out[link.source] += change;
        in[link.target] += change;
        const Groups& groups = population.groups;
        if (groups.count == 0 || !groups.known(link.source) || !groups.known(link.target)) continue;
        mixing[{groups.of[link.source], groups.of[link.target]}] += change;
      }
    };
    count(entry.made(), 1);
    count(entry.ended(), -1);
    count(entry.dropped(), -1);
    count(entry.restored(), 1);
  }

  std::vector<int32_t> in;
  std::vector<int32_t> out;
  Mixing mixing;
};

// False if a degree is impossible.
bool AddToHistogram(const std::vector<int32_t>& degrees, std::vector<double>& users) {
  for (const size_t degree : degrees) {
    if (degree >= degrees.size()) return false;
    if (users.size() <= degree) users.resize(degree + 1);
    ++users[degree];
  }
  return true;
}

size_t ClassOf(double degree) {
  constexpr std::array<double, kDegreeClasses - 1> kLeast = {1, 10, 100, 1000};
  return std::ranges::upper_bound(kLeast, degree + 0.5) - kLeast.begin();
}

class Reader {
 public:
  Reader(const RunFolder& folder, const proto::Header& header, uint32_t step)
      : folder_(folder), header_(header), step_(step), population_(header) {}

  absl::Status ReadOrganic() {
    return ReadOrganicJournal(folder_, step_, population_, [&](const proto::Entry& entry) {
      organic_.Follow(entry, population_);
      return true;
    });
  }

  // The control must be read first. Others can then be read at once.
  absl::Status ReadArm(uint32_t arm, Standing& standing) {
    const uint32_t replicates = header_.scenario().replicates();
    std::vector<double> in_degrees(organic_.in.size());
    for (uint32_t replicate = 0; replicate < replicates; ++replicate) {
      Counts counts = organic_;
      LINKLOOP_TRY(ReadArmJournal(folder_, {arm, replicate}, step_, population_,
                                  [&](const proto::Entry& entry) {
                                    counts.Follow(entry, population_);
                                    return true;
                                  }));
      if (!AddToHistogram(counts.in, standing.in_degrees) ||
          !AddToHistogram(counts.out, standing.out_degrees)) {
        return Damaged(folder_.journal(arm, replicate));
      }
      for (size_t user = 0; user < in_degrees.size(); ++user) in_degrees[user] += counts.in[user];
      std::erase_if(counts.mixing, [](const auto& cell) { return cell.second == 0; });
      standing.mixing.push_back(std::move(counts.mixing));
    }
    for (std::vector<double>* sums : {&in_degrees, &standing.in_degrees, &standing.out_degrees}) {
      for (double& sum : *sums) sum /= replicates;
    }
    if (arm == 0) {
      control_ = std::move(in_degrees);
    } else {
      FindGains(in_degrees, standing);
    }
    return absl::OkStatus();
  }

  const std::vector<double>& control() const { return control_; }

 private:
  void FindGains(const std::vector<double>& in_degrees, Standing& standing) const {
    std::vector<std::pair<double, UserId>> losses;
    for (UserId user = 0; user < in_degrees.size(); ++user) {
      const double gain = in_degrees[user] - control_[user];
      if (gain == 0) continue;
      standing.class_gains[ClassOf(control_[user])] += gain;
      if (gain > 0) losses.emplace_back(-gain, user);
    }
    std::vector<std::pair<double, UserId>> best(std::min(kGainers, losses.size()));
    std::ranges::partial_sort_copy(losses, best);
    for (const auto& [loss, user] : best) {
      standing.gainers.push_back({std::string(population_.ids[user]),
                                  std::string(population_.handles[user]),
                                  std::string(population_.GroupName(user)), control_[user], -loss});
    }
  }

  const RunFolder& folder_;
  const proto::Header& header_;
  uint32_t step_;
  Population population_;
  Counts organic_;
  std::vector<double> control_;  // Mean in-degrees.
};

}  // namespace

absl::StatusOr<Standings> ReadStandings(const RunFolder& folder, const proto::Header& header,
                                        uint32_t step) {
  Standings standings;
  standings.arms.resize(header.scenario().arm_size());
  Reader reader(folder, header, step);
  LINKLOOP_TRY(reader.ReadOrganic());
  LINKLOOP_TRY(reader.ReadArm(0, standings.arms.front()));
  std::vector<absl::Status> results(standings.arms.size());
  tbb::parallel_for(size_t{1}, results.size(),
                    [&](size_t arm) { results[arm] = reader.ReadArm(arm, standings.arms[arm]); });
  for (const absl::Status& result : results) LINKLOOP_TRY(result);
  standings.users = reader.control().size();
  for (const double degree : reader.control()) ++standings.class_users[ClassOf(degree)];
  return standings;
}

absl::Status WriteMixingCsv(const proto::Header& header, const Standings& standings,
                            const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, RunFolder::kMixingHeading));
  const auto name = [&](uint32_t group) -> const std::string& {
    return header.input().group(static_cast<int>(group)).name();
  };
  for (int arm = 0; arm < header.scenario().arm_size(); ++arm) {
    uint32_t replicate = 0;
    for (const Mixing& mixing : standings.arms[arm].mixing) {
      for (const auto& [groups, links] : mixing) {
        csv.Text(header.scenario().arm(arm).name()).Count(replicate);
        csv.Text(name(groups.source)).Text(name(groups.target)).Count(links).EndRow();
      }
      ++replicate;
    }
  }
  return csv.Close();
}

}  // namespace linkloop
