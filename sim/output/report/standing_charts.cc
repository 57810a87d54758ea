#include "sim/output/report/standing_charts.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"
#include "sim/output/figures.h"

namespace linkloop {
namespace {

namespace report = proto::report;

constexpr int kMostGroups = 7;

// At degrees about 8% apart, up to the greatest that half a user has on average.
void SetTail(const std::vector<double>& users_by_degree, uint32_t users, report::Arm::Tail& tail) {
  std::vector<double> at_least(users_by_degree.size());
  std::partial_sum(users_by_degree.rbegin(), users_by_degree.rend(), at_least.rbegin());
  std::erase_if(at_least, [](double count) { return count < 0.5; });
  for (size_t degree = 1; degree < at_least.size();) {
    tail.add_degree(degree);
    tail.add_share(static_cast<float>(at_least[degree] / users));
    degree = std::max(degree + 1, std::min(degree + degree / 12, at_least.size() - 1));
  }
}

// Names the largest groups, and returns each group's place among those named.
std::vector<int> ChooseGroups(const proto::InputSummary& input, report::Run& run) {
  std::vector<int> by_size(input.group_size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, std::greater(),
                           [&](int group) { return input.group(group).users(); });
  std::vector<int> place(by_size.size());
  std::erase_if(by_size, [&](int group) { return input.group(group).users() == 0; });
  const auto groups = static_cast<int>(by_size.size());
  for (int i = 0; i < groups; ++i) {
    place[by_size[i]] = std::min(i, kMostGroups - 1);
    if (i >= kMostGroups) continue;
    const bool merged = i == kMostGroups - 1 && groups > kMostGroups;
    run.add_group()->set_name(merged ? absl::StrCat(groups - i, " others")
                                     : Printable(input.group(by_size[i]).name()));
  }
  return place;
}

void AddGroups(const Summary& summary, const Standings& standings, report::Run& run) {
  const std::vector<int> place = ChooseGroups(summary.header.input(), run);
  for (int index = 0; index < run.arm_size(); ++index) {
    report::Arm& arm = *run.mutable_arm(index);
    while (arm.group_size() < run.group_size())
      arm.add_group()->mutable_links()->Resize(run.group_size(), 0);
    for (size_t i = 0; i < summary.columns.size(); ++i) {
      const Column& column = summary.columns[i];
      const std::optional<double> share = summary.arms[index].effects[i].value;
      if (!column.is_of(proto::GroupMeasures::descriptor()) || !share) continue;
      report::Arm::Group& group = *arm.mutable_group(place[column.part]);
      if (column.field->number() == proto::GroupMeasures::kInLinkShareFieldNumber) {
        group.set_in_link_share(group.in_link_share() + *share);
      } else if (column.field->number() == proto::GroupMeasures::kExposureShareFieldNumber) {
        group.set_exposure_share(group.exposure_share() + *share);
      } else if (index == 0) {
        report::Run::Share& users = *run.mutable_group(place[column.part]);
        users.set_of_users(users.of_users() + *share);
      }
    }
    for (const Mixing& mixing : standings.arms[index].mixing) {
      for (const auto& [groups, links] : mixing) {
        arm.mutable_group(place[groups.source])->mutable_links()->at(place[groups.target]) +=
            static_cast<double>(links) / run.replicates();
      }
    }
  }
}

}  // namespace

void AddStandings(const Summary& summary, const Standings& standings, report::Run& run) {
  constexpr std::array<const char*, kDegreeClasses> kClasses = {"0", "1 to 9", "10 to 99",
                                                                "100 to 999", "1,000 or more"};
  for (size_t i = 0; i < kDegreeClasses; ++i) {
    report::Run::Share& share = *run.add_degree_class();
    share.set_name(kClasses[i]);
    share.set_of_users(static_cast<double>(standings.class_users[i]) /
                       std::max(standings.users, 1U));
  }
  for (int index = 0; index < run.arm_size(); ++index) {
    const Standing& standing = standings.arms[index];
    report::Arm& arm = *run.mutable_arm(index);
    SetTail(standing.in_degrees, standings.users, *arm.mutable_in_degrees());
    SetTail(standing.out_degrees, standings.users, *arm.mutable_out_degrees());
    arm.mutable_class_gain()->Add(standing.class_gains.begin(), standing.class_gains.end());
    for (const auto& [id, handle, group, before, gain] : standing.gainers) {
      report::Arm::Gainer& gainer = *arm.add_gainer();
      gainer.set_id(Printable(handle.empty() ? id : absl::StrCat("@", handle, " (", id, ")")));
      gainer.set_group(Printable(group));
      gainer.set_before(before);
      gainer.set_gain(gain);
    }
  }
  AddGroups(summary, standings, run);
}

}  // namespace linkloop
