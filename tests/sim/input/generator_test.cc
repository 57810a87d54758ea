#include "sim/input/generator.h"

#include <algorithm>

#include "gtest/gtest.h"
#include "sim/input/profile.h"
#include "sim/input/read_log.h"
#include "sim/output/log_csv.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

EventLog Generated(const GeneratorOptions& options) {
  const Scratch scratch;
  proto::Input input;
  input.set_events(scratch / "log.csv.gz");
  Require(WriteGeneratedLog(options, input.events()));
  return ReadLog(input).value();
}

TEST(Generator, MakesExactlyTheEventsAndUsersAskedFor) {
  for (const auto& [events, users] : {std::pair{1U, 2U}, {50U, 2U}, {50U, 51U}, {3000U, 700U}}) {
    const EventLog log = Generated({.events = events, .users = users, .duration = kHour});
    EXPECT_EQ(log.events.size(), events);
    EXPECT_EQ(log.ids.size(), users);
    EXPECT_LE(log.summary.last_time() - log.summary.first_time(), kHour);
  }
  EXPECT_FALSE((GeneratorOptions{.events = 5, .users = 7}).Check().ok());
}

TEST(Generator, DependsOnTheSeedAlone) {
  const Scratch scratch;
  for (const char* name : {"a", "b"}) Require(WriteGeneratedLog({.events = 500}, scratch / name));
  Require(WriteGeneratedLog({.events = 500, .seed = 2}, scratch / "c"));
  EXPECT_EQ(Contents(scratch / "a"), Contents(scratch / "b"));
  EXPECT_NE(Contents(scratch / "a"), Contents(scratch / "c"));
  EXPECT_NE(ReadCsv(scratch / "a").back().at("text").find('#'), std::string::npos);
}

// A uniform random graph of this size has a Gini near 0.2, clustering near 0.003 and modularity
// near 0.25.
TEST(Generator, HasHeavyTailsTrianglesCommunitiesAndBursts) {
  const EventLog log = Generated({.events = 30'000});
  std::vector<TestEvent> events;
  for (const Event& event : log.events) {
    events.push_back({std::string(log.ids[event.link.source]),
                      std::string(log.ids[event.link.target]), event.time / kSecond});
  }
  const Scratch scratch;
  const Row last =
      Simulate(scratch, "run", events, "step: '30d' arm { name: 'control' } replicates: 1").back();
  EXPECT_GT(std::stod(last.at("in_degree_gini")), 0.7);
  EXPECT_GT(std::stod(last.at("out_degree_gini")), 0.45);
  EXPECT_GT(std::stod(last.at("clustering")), 0.05);
  EXPECT_GT(std::stod(last.at("modularity")), 0.4);

  const LogProfile profile = ProfileOf(log);
  uint64_t total = 0;
  for (const LogProfile::Period& period : profile.periods) total += period.events;
  EXPECT_EQ(total, log.events.size());
  EXPECT_EQ(std::to_string(profile.links), last.at("links"));
  EXPECT_GT(std::ranges::max(profile.periods, {}, &LogProfile::Period::events).events,
            3 * total / 2 / profile.periods.size());
}

}  // namespace
}  // namespace linkloop
