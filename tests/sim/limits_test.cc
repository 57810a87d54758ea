// The limits on memory and threads, and what a run makes of them.

#include <filesystem>
#include <limits>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "sim/control_group.h"
#include "sim/memory.h"
#include "sim/run/footprint.h"
#include "sim/scenario/scenario_file.h"
#include "sim/scenario/sweep.h"
#include "sim/threads.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// `memberships` is /proc/self/cgroup, and `files` are under /sys/fs/cgroup.
ControlGroupLimits LimitsOf(const std::string& memberships,
                            const std::map<std::string, std::string>& files) {
  const Scratch root;
  const auto write = [&](const std::filesystem::path& name, const std::string& text) {
    std::filesystem::create_directories(root / name.parent_path().string());
    root.Write(name, text + "\n");
  };
  write("proc/self/cgroup", memberships);
  for (const auto& [name, text] : files) write("sys/fs/cgroup/" + name, text);
  return ReadControlGroupLimits(root / "");
}

TEST(ControlGroups, Version2TakesTheTightestOfAGroupAndItsAncestors) {
  const ControlGroupLimits limits =
      LimitsOf("0::/pod:a:b/job/step", {{"pod:a:b/cpu.max", "150000 100000"},
                                        {"pod:a:b/memory.max", "9000"},
                                        {"pod:a:b/job/cpu.max", "200000 50000"},
                                        {"pod:a:b/job/memory.max", "5000"},
                                        {"pod:a:b/job/step/cpu.max", "max 100000"},
                                        {"pod:a:b/job/step/memory.max", "max"},
                                        {"other/memory.max", "1"}});
  EXPECT_EQ(limits.cores, 1.5);
  EXPECT_EQ(limits.bytes, 5000);
}

TEST(ControlGroups, Version1HasAGroupForEachController) {
  const ControlGroupLimits limits =
      LimitsOf("5:cpuset:/other\n4:memory,hugetlb:/a:b\n3:cpu,cpuacct:/c/d\n0::/",
               {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                {"memory/a:b/memory.limit_in_bytes", "7000"},
                {"cpu/c/cpu.cfs_quota_us", "300000"},
                {"cpu/c/cpu.cfs_period_us", "100000"},
                {"cpu/c/d/cpu.cfs_quota_us", "-1"},
                {"cpu/c/d/cpu.cfs_period_us", "100000"},
                {"cpu/other/cpu.cfs_quota_us", "100000"},
                {"cpu/other/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.bytes, 7000);
}

TEST(ControlGroups, AContainerHasItsOwnGroupAtTheTop) {
  EXPECT_EQ(LimitsOf("4:memory:/docker/1f", {{"memory/memory.limit_in_bytes", "800"}}).bytes, 800);
  EXPECT_EQ(LimitsOf("0::/", {{"cpu.max", "50000 100000"}}).cores, 0.5);
}

TEST(ControlGroups, ThereMayBeNoLimits) {
  for (const char* memberships : {"", "nonsense", "0::/job"}) {
    const ControlGroupLimits limits = LimitsOf(memberships, {{"job/cpu.max", "max 100000"}});
    EXPECT_EQ(limits.cores, kNoLimit);
    EXPECT_EQ(limits.bytes, kNoLimit);
  }
}

TEST(Threads, FollowTheCoresTheQuotaAndTheAddressSpace) {
  EXPECT_EQ(ThreadsWithin({.cores = 64}, 0), 64);
  EXPECT_EQ(ThreadsWithin({.cores = 64, .cpu_quota = 2.5}, 0), 3);
  EXPECT_EQ(ThreadsWithin({.cores = 64, .cpu_quota = 0.1}, 0), 1);
  EXPECT_EQ(ThreadsWithin({.cores = 2, .cpu_quota = 8}, 0), 2);
  EXPECT_EQ(ThreadsWithin({.cores = 2, .cpu_quota = 1}, 7), 7);
  EXPECT_EQ(ThreadsWithin({.cores = 64, .address_space = 8e9}, 0), 19);
  EXPECT_EQ(ThreadsWithin({.cores = 64, .address_space = 1e8}, 7), 1);
}

// For a stream of a graph whose users each have `bytes_a_user` of all the memory there is.
absl::StatusOr<size_t> UnitsFor(const std::string& arm, double bytes_a_user, size_t needed = 1) {
  const Scratch scratch;
  const std::string path =
      scratch.Write("scenario.txtpb",
                    absl::StrCat("input { events: '-' } warmup: '1s' step: '1s' arm {", arm, "}"));
  Plan plan = Plan::For(ExpandStudies(ReadScenario(path).value()).value().front().scenario).value();
  plan.clock.open = true;
  const auto users = static_cast<size_t>(MemoryLimit() / bytes_a_user);
  return WithThreads(1, [&] { return UnitsThatFit(plan, users, /*links=*/0, needed); });
}

TEST(Footprint, CountsTheFactorsOfEveryPredictorThatHasThem) {
  EXPECT_EQ(UnitsFor("predictor: 'jaccard'", 20'000).value(), 95);
  EXPECT_TRUE(UnitsFor("predictor: 'jaccard'", 20'000, /*needed=*/200).ok());
  for (const std::string name : {"factblr", "implicit-mf", "splr", "cbcf", "cbcf-plus"}) {
    const std::string arm = absl::StrCat("predictor: '", name, ":rank=1000'");
    EXPECT_EQ(UnitsFor(arm, 20'000).value(), 1) << name;
    EXPECT_THAT(std::string(UnitsFor(arm, 500).status().message()),
                testing::EndsWith("lower the rank of " + name));
    EXPECT_THAT(std::string(UnitsFor(arm, 20'000, /*needed=*/200).status().message()),
                testing::HasSubstr("following a stream"));
  }
}

}  // namespace
}  // namespace linkloop
