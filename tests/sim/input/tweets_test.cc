#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "sim/input/read_log.h"
#include "sim/output/log_csv.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

constexpr const char* kTweets = LINKLOOP_SOURCE_DIR "/tests/fixtures/tweets/";
constexpr const char* kConversation =
    "0 Ada mention Bo;0 Ada mention cy;1 Bo retweet Ada;2 cy reply Ada;2 cy mention Bo;3 Ada quote "
    "cy;";

absl::StatusOr<EventLog> LogOf(const std::string& path) {
  proto::Input input;
  input.add_events(path);
  return ReadLog(input);
}

// The events by minute and handle, or the error.
std::string Story(const std::string& path) {
  const absl::StatusOr<EventLog> log = LogOf(path);
  if (!log.ok()) return std::string(log.status().message());
  std::string text;
  for (const auto& [time, link, type, post] : log->events) {
    absl::StrAppend(&text, (time - *ParseDate("2021-06-01 08:00")) / kMinute, " ",
                    log->handles[link.source], " ", log->types[type], " ",
                    log->handles[link.target], ";");
  }
  return text;
}

TEST(Tweets, EachLayoutGivesTheSameEventsAndSoDoAllTogether) {
  for (const fs::path& file : fs::directory_iterator(kTweets))
    EXPECT_EQ(Story(file), kConversation) << file;
  EXPECT_EQ(Story(kTweets), kConversation);
  EXPECT_EQ(LogOf(kTweets)->summary.tweets().repeated(), 16);
}

TEST(Tweets, MentionsMayBeListedInOtherWays) {
  const Scratch scratch;
  const auto changed = [&](const char* name, const char* from, const char* to) {
    const std::string text = Contents(std::string(kTweets) + name);
    EXPECT_THAT(text, HasSubstr(from));
    return Story(scratch.Write("changed", absl::StrReplaceAll(text, {{from, to}})));
  };
  EXPECT_EQ(changed("twarc.csv", R"({""username"": ""Bo""})", R"(""@Bo"")"), kConversation);
  for (const char* list : {R"x(,"c(""22"", ""33"")",)x", R"(,"22,33",)", ",22;33,"})
    EXPECT_EQ(changed("rtweet.csv", ",x22 x33,", list), kConversation);
  EXPECT_EQ(changed("rtweet.csv", "x9007199254740993,x11\n", "NA,NA\n"),
            absl::StrReplaceAll(kConversation, {{"1 Bo retweet Ada;", ""}}));
  EXPECT_THAT(changed("v1.jsonl", R"(id_str":"11","entities)", R"(id_str":9.1e+17,"entities)"),
              HasSubstr("rounded"));
}

TEST(Tweets, JsonMayBeOneDocument) {
  const Scratch scratch;
  std::string lines = Contents(std::string(kTweets) + "v1.jsonl");
  lines.pop_back();
  EXPECT_EQ(Story(scratch.Write("array", "[" + absl::StrReplaceAll(lines, {{"\n", ",\n"}}) + "]")),
            kConversation);
  EXPECT_EQ(Story(scratch.Write("indented", absl::StrReplaceAll(lines, {{"{", "{\n  "}}))),
            kConversation);
}

TEST(Tweets, OnlyTheLastLineMayBeCutShort) {
  const Scratch scratch;
  const std::string whole = Contents(std::string(kTweets) + "v1.jsonl");
  const std::string line = absl::StrReplaceAll(whole.substr(0, whole.find('\n')), {{"993", "999"}});
  for (size_t size = 1; size < line.size(); ++size) {
    const std::string path = scratch.Write("cut", whole + line.substr(0, size));
    ASSERT_EQ(Story(path), kConversation) << size;
    ASSERT_EQ(LogOf(path)->summary.cut_lines(), 1);
    ASSERT_THAT(Story(scratch.Write("bad", absl::StrCat(whole, line.substr(0, size), "\n", whole))),
                HasSubstr("line 6"))
        << size;
  }
}

TEST(Tweets, RefusesJsonThatIsTooDeepOrNotTwitters) {
  const Scratch scratch;
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += R"({"quoted_status":)";
  EXPECT_THAT(Story(scratch.Write("deep", deep + "{}" + std::string(100'000, '}') + "\n")),
              HasSubstr("deep"));
  EXPECT_THAT(Story(scratch.Write("other", R"({"from":"a","to":"b","at":5})"
                                           "\n")),
              HasSubstr("no tweets"));
}

std::multiset<Row> Converted(const fs::path& path, bool with_types) {
  const Scratch scratch;
  Require(WriteLogCsv(LogOf(path).value(), scratch / "out.csv"));
  std::vector<Row> rows = ReadCsv(scratch / "out.csv");
  for (Row& row : rows) row.erase(with_types ? "" : "type");
  return {rows.begin(), rows.end()};
}

TEST(SharedCases, AreReadOrRefused) {
  if (SharedFile("cases").empty()) GTEST_SKIP() << "the shared cases are not there";
  for (const std::string kind : {"logs", "tweets"}) {
    std::vector<Row> expected = ReadCsv(SharedFile("cases/" + kind + "/expected.csv"));
    for (Row& row : expected) row.erase(kind == "tweets" ? "" : "type");
    for (const fs::path& file : fs::directory_iterator(SharedFile("cases/" + kind))) {
      if (file.extension() == ".md") continue;
      EXPECT_EQ(Converted(file, kind == "tweets"), std::multiset(expected.begin(), expected.end()))
          << file;
    }
  }
  for (const auto& [name, message] :
       std::map<std::string, std::string>{{"rounded-ids.csv", "as text"},
                                          {"day-or-month.csv", "--date-order"},
                                          {"mixed-units.csv", "line 8"},
                                          {"zero-time.csv", "51 years"},
                                          {"bad-time.csv", "--skip-bad-rows"},
                                          {"no-time.csv", "no time column"},
                                          {"weight-not-time.txt", "weight"},
                                          {"letter-case.csv", "--ids"},
                                          {"header-only.csv", "no events"},
                                          {"cut-short.csv.gz", "ends early"}}) {
    EXPECT_THAT(Story(SharedFile("cases/refused/" + name)), HasSubstr(message));
  }
}

}  // namespace
}  // namespace linkloop
