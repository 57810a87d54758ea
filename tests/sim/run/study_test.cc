// The four properties of a run, on random logs, and the smallest logs there are.

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

constexpr const char* kAllArms = R"pb(
  arm { predictor: "random" }
  arm { predictor: "popularity" }
  arm { predictor: "jaccard" }
  arm { predictor: "adamic-adar" }
  arm { predictor: "popularity" placebo: no_feedback weak_ties: 0.5 exposure_cap: 4 top_k: 40 }
  arm { predictor: "jaccard" placebo: shuffled rewire: 1 reciprocate: 0.5 }
  replicates: 2
)pb";

class Properties : public testing::TestWithParam<const char*> {
 protected:
  std::vector<Row> Run(const std::string& name, const std::vector<TestEvent>& log,
                       const std::string& more, int threads = 2) const {
    return Simulate(scratch_, name, log,
                    absl::StrCat("warmup: '100s' step: '50s' ", GetParam(), " ", more), threads);
  }

  Scratch scratch_;
  std::vector<TestEvent> events_ = RandomEvents(absl::string_view(GetParam()).size(), 400, 2500);
};

TEST_P(Properties, TheTraceDependsOnNeitherThreadsNorTheOrderOfRows) {
  Run("serial", events_, kAllArms, 1);
  std::shuffle(events_.begin(), events_.end(), std::mt19937(1));
  Run("parallel", events_, kAllArms, 7);
  EXPECT_EQ(Contents(scratch_ / "serial/trace.csv"), Contents(scratch_ / "parallel/trace.csv"));
}

TEST_P(Properties, AnArmDependsOnNoOtherArmOrReplicate) {
  const std::vector<Row> all = Run("all", events_, kAllArms);
  const std::vector<Row> first = Where(all, "replicate", "0");
  const std::vector<Row> one =
      Run("one", events_, "arm { predictor: 'adamic-adar' } replicates: 1");
  EXPECT_EQ(Where(one, "arm", "adamic-adar"), Where(first, "arm", "adamic-adar"));
  EXPECT_EQ(Run("none", events_, "arm { name: 'control' } replicates: 1"),
            Where(first, "arm", "control"));
  const auto accepted = [&](const char* replicate) {
    std::vector<std::string> counts;
    for (const Row& row : Where(all, "replicate", replicate))
      counts.push_back(row.at("accepted") + row.at("degree_gini"));
    return counts;
  };
  EXPECT_NE(accepted("0"), accepted("1"));
}

TEST_P(Properties, NoStepSeesTheFuture) {
  std::vector<Row> whole = Run("whole", events_, kAllArms);
  std::erase_if(events_, [](const TestEvent& event) { return event.second >= 450; });
  std::erase_if(whole, [](const Row& row) { return std::stoi(row.at("step")) > 7; });
  EXPECT_EQ(Run("cut", events_, kAllArms), whole);
}

TEST_P(Properties, AcceptingNothingLeavesEveryArmAsTheControl) {
  std::vector<Row> rows = Run("idle", events_, absl::StrCat(kAllArms, "accept: 0"));
  EXPECT_NE(Where(Where(rows, "arm", "random"), "step", "1").at(0).at("shown"), "0");
  const size_t each = Where(rows, "arm", "control").size();
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const char* column : {"arm", "audience", "served", "shown", "shortfall", "acceptance_rate",
                               "hit_rate", "fill_rate", "precision", "ltn", "pgc", "crecall"})
      rows[i].erase(column);
    EXPECT_EQ(rows[i], rows[i % each]);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Study, Properties,
    testing::Values("", "dose: 0.4", "link_lifetime: '220s' distance_sources: '20'",
                    "link_lifetime: '20s' top_k: 3", "budget: 30 every: '100s' audience: all",
                    "onward: 0.3 rewire: 0.5 link_lifetime: '120s' cooldown: '100s' cohort: true "
                    "acceptance: choice contact_bias: 0.5",
                    "long_tail: 0.3 diversity: 0.3 barred: 'u0,u3' group_bias: 0.5 window { from: "
                    "'100s' until: '200s' state: off }"),
    [](const auto& param) { return absl::StrCat(param.index); });

TEST(Study, RunsOnOneEvent) {
  const Scratch scratch;
  const std::vector<Row> rows = Simulate(scratch, "run", {{"a", "b", 5}}, "replicates: 1");
  ASSERT_EQ(rows.size(), 8);
  EXPECT_EQ(rows[0].at("users"), "0");
  EXPECT_EQ(rows[0].at("in_degree_gini"), "");
  EXPECT_EQ(rows[7].at("links"), "1");
  EXPECT_EQ(rows[7].at("in_degree_gini"), "1.0");
  EXPECT_EQ(rows[7].at("clustering"), "");
  EXPECT_EQ(rows[7].at("time"), "1970-01-01T00:00:06Z");
}

TEST(Study, RunsOnEventsAtOneInstant) {
  const Scratch scratch;
  std::vector<TestEvent> events = RandomEvents(1, 300, 1500);
  for (TestEvent& event : events) event.second = 77;
  const std::vector<Row> rows = Simulate(scratch, "run", events, "");
  EXPECT_EQ(rows.back().at("step"), "1");
  EXPECT_EQ(rows.back().at("recommended_links"), "0");
  EXPECT_GT(std::stoi(rows.back().at("links")), 1000);
  std::ranges::reverse(events);
  EXPECT_EQ(Simulate(scratch, "reversed", events, ""), rows);
}

TEST(Study, KeepsEmptyStepsAndPutsAnEventOnABoundaryInTheLaterStep) {
  const Scratch scratch;
  std::vector<std::string> links;
  for (const Row& row :
       Simulate(scratch, "run", {{"a", "b", 0}, {"b", "c", 10}, {"c", "a", 40}},
                "warmup: '10s' step: '10s' arm { name: 'control' } replicates: 1")) {
    links.push_back(row.at("links"));
  }
  EXPECT_EQ(links, (std::vector<std::string>{"1", "2", "2", "2", "3"}));
}

}  // namespace
}  // namespace linkloop
