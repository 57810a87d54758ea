#include "sim/input/generator.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "sim/input/profile.h"
#include "sim/input/read_log.h"
#include "sim/output/log_csv.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

proto::Generator Options(const std::string& text) {
  proto::Generator options;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &options));
  return options;
}

EventLog Generated(const std::string& options) {
  const Scratch scratch;
  proto::Input input;
  input.add_events(scratch / "log.csv.gz");
  Require(WriteGeneratedLog(Options(options), input.events(0)));
  return ReadLog(input).value();
}

TEST(Generator, MakesExactlyTheEventsAndUsersAskedFor) {
  for (const auto& [events, users] : {std::pair{1U, 2U}, {50U, 2U}, {50U, 51U}, {3000U, 700U}}) {
    const EventLog log =
        Generated(absl::StrCat("events: ", events, " users: ", users, " duration: '1h'"));
    EXPECT_EQ(log.events.size(), events);
    EXPECT_EQ(log.ids.size(), users);
    EXPECT_LE(log.summary.last_time() - log.summary.first_time(), kHour);
  }
  EXPECT_FALSE(CheckGenerator(Options("events: 5 users: 7")).ok());
}

TEST(Generator, DependsOnTheSeedAlone) {
  const Scratch scratch;
  for (const char* name : {"a", "b"})
    Require(WriteGeneratedLog(Options("events: 500"), scratch / name));
  Require(WriteGeneratedLog(Options("events: 500 seed: 2"), scratch / "c"));
  EXPECT_EQ(Contents(scratch / "a"), Contents(scratch / "b"));
  EXPECT_NE(Contents(scratch / "a"), Contents(scratch / "c"));
  EXPECT_NE(ReadCsv(scratch / "a").back().at("text").find('#'), std::string::npos);
}

TEST(Generator, AsAnInputGivesWhatItsFilesWould) {
  const Scratch scratch;
  proto::Input direct;
  *direct.mutable_generate() = Options("events: 2000 communities: 12");
  proto::Input stored;
  stored.add_events(scratch / "log.csv");
  stored.set_groups(scratch / "groups.csv");
  Require(WriteGeneratedLog(direct.generate(), stored.events(0), stored.groups()));
  const EventLog log = ReadLog(direct).value();
  Require(WriteLogCsv(log, scratch / "direct"));
  Require(WriteLogCsv(ReadLog(stored).value(), scratch / "stored"));
  EXPECT_EQ(Contents(scratch / "direct"), Contents(scratch / "stored"));
  EXPECT_EQ(log.groups.of, ReadLog(stored)->groups.of);
  EXPECT_EQ(log.summary.group(9).name(), "10");
  const auto within = [&](const Event& event) {
    return log.groups.of[event.link.source] == log.groups.of[event.link.target];
  };
  EXPECT_GT(std::ranges::count_if(log.events, within), 1000);
}

// A uniform random graph of this size has a Gini near 0.2, clustering near 0.003 and modularity
// near 0.25.
TEST(Generator, HasHeavyTailsTrianglesCommunitiesAndBursts) {
  const EventLog log = Generated("events: 30000");
  std::vector<TestEvent> events;
  events.reserve(log.events.size());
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
