#include "sim/input/read_log.h"

#include <archive.h>
#include <archive_entry.h>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

// The events as "source>target@seconds type;", or the error.
std::string Read(const std::string& bytes, const std::string& options = "") {
  const Scratch scratch;
  proto::Input input;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(options, &input));
  input.add_events(scratch.Write("log", bytes));
  const absl::StatusOr<EventLog> log = ReadLog(input);
  if (!log.ok()) return std::string(log.status().message());
  std::string text;
  for (const auto& [time, link, type, post] : log->events) {
    absl::StrAppend(&text, log->ids[link.source], ">", log->ids[link.target], "@",
                    FormatDuration(time - log->events.front().time), log->types[type], ";");
  }
  return FormatTime(log->events.front().time) + " " + text;
}

std::string Packed(const std::string& name, const std::vector<std::string>& files) {
  const Scratch scratch;
  archive* const writer = archive_write_new();
  if (name == "zip") {
    archive_write_set_format_zip(writer);
  } else {
    archive_write_set_format_raw(writer);
    archive_write_add_filter_by_name(writer, name.c_str());
  }
  archive_write_open_filename(writer, (scratch / name).c_str());
  for (const std::string& bytes : files) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, absl::StrCat(&bytes - files.data(), ".csv").c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return Contents(scratch / name);
}

TEST(ReadLog, GivesOneResultHoweverTheTableIsSaved) {
  for (const char* bytes : {
           "5 7 1600000000\n7 9 1600000060\n",
           "7 9 1600000060\n\n5   7 1600000000",
           "5 7\t1600000000\r7 9\t1600000060\r",
           "# A network\n# from to time\n5\t7\t1600000000000\n# more\n7\t9\t1600000060000\n",
           "% 2 3 3\r\n5 7 1 1600000000\r\n7 9 4 1600000060\r\n",
           "# dst src time\n7 5 1600000000000000\n9 7 1600000060000000\n",
           "#dst,src,time\n7,5,1600000000000000000\n9,7,1600000060000000000\n",
           "\xEF\xBB\xBFMy log;;\n;;\nSOURCE; Target ;Date\n5;7;2020-09-13 "
           "12:26:40\n7;9;2020-09-13 12:27:40\n",
           ",source,target,time\n0,5,7.0,1600000000.0\n1,6,,1600000001.0\n2,7,9.0,1600000060.0\n",
           "text,time,to,from\n\"a, \"\"b\"\"\nc\",2020-09-13T14:26:40+02:00,\"7\",5\n5\" "
           "disk,2020-09-13T12:27:40Z,9,7\n",
           "src|dst|created_at\n5|7|Sun Sep 13 12:26:40 +0000 2020\n7|9|Sun Sep 13 12:27:40 +0000 "
           "2020\n",
           "5 7 2020-09-13 12:26:40\n# see \"x\n7 9 2020-09-13 12:27:40\n",
           "source,target,time\n5,7,1600000000\n# 5,8,1600000001\n% part two, "
           "later\n7,9,1600000060\n",
           "source,target,time\n5,7,1600000000\nNA,7,1600000001\nnan,\\N,1600000002\n7,9,"
           "1600000060\n",
           "source,target,date,time\n5,7,9/13/2020,12:26:40 PM\n7,9,9/13/2020,12:27:40 PM\n",
           "source;target;time\n5;7;13.09.2020 12:26:40\nsource;target;time\n7;9;13.09.2020 "
           "12:27:40\n",
           "5 7 1600000000\n7 9 1600000060\n9 5 16000",
           "5 7 2020-09-13 14:26:40 +0200\n7 9 2020-09-13 12:27:40 +00:00\n",
           "source,target,date,time\n5,7,13 September 2020,12:26:40\n7,9,13 September "
           "2020,12:27:40\n",
           "5.000000000000000000e+00 7.000000000000000000e+00 1600000000\n7 9 1600000060\n",
           "4 4 1500000000\n5 7 1600000000\n7 9 1600000060\n",
       }) {
    EXPECT_EQ(Read(bytes), "2020-09-13T12:26:40Z 5>7@0s;7>9@1m;") << bytes;
  }
}

TEST(ReadLog, TakesColumnsByNumberOrName) {
  const std::string expected = "1970-01-01T00:00:03Z b>a@0sreply;";
  EXPECT_EQ(Read("a b RE 0 3 #x\n", "columns: 'source=2,target=1,time=5'"), expected);
  EXPECT_EQ(
      Read("When,Who,Whom,How\n3,b,a,Reply\n", "columns: 'source=who,target=Whom,time=1,type=how'"),
      expected);
  EXPECT_EQ(Read("source,target,time,type\na,b,3,re\n", "columns: 'source=2,target=1'"), expected);
}

TEST(ReadLog, KeepsIdsOpaqueAndOrdersAnInstantByThem) {
  EXPECT_EQ(Read("source,target,time\n7,007,1\nlong-name-b,#tag,1\nlong-name-a,x "
                 "y,1\n007,7,1\n#tag,7,1.25\n"),
            "1970-01-01T00:00:01Z 007>7@0s;7>007@0s;long-name-a>x "
            "y@0s;long-name-b>#tag@0s;#tag>7@0.25s;");
  EXPECT_EQ(Read("source,target,time\nann,NA,1\nnan,ann,2\n"), "1970-01-01T00:00:02Z nan>ann@0s;");
  EXPECT_THAT(Read("#tag 7 1600000000\n7 8 1600000001\n"), HasSubstr("#tag>7@0s;"));
}

TEST(ReadLog, KeepsTheTimeRangeAndUnit) {
  EXPECT_EQ(Read("source,target,time\na,b,1000\nb,c,2000\nc,d,3000\n",
                 "from: '2000' until: '1970-01-01T00:00:03Z' time_unit: 'ms'"),
            "1970-01-01T00:00:02Z b>c@0s;");
  EXPECT_EQ(Read("1 2 36000\n"), "1970-01-01T10:00:00Z 1>2@0s;");
  EXPECT_EQ(Read("1 2 0\n2 3 120\n"), "1970-01-01T00:00:00Z 1>2@0s;2>3@2m;");
}

TEST(ReadLog, TakesOptionsForWhatIsInDoubt) {
  const std::string log =
      "source,target,time,type\nAnn,bob,03/04/2021,RT\n@ann,Bob,04/04/2021,reply\nx,y,soon,RT\n";
  EXPECT_EQ(Read(log, "date_order: 'dmy' ids: 'handles' skip_bad_rows: true"),
            "2021-04-03T00:00:00Z ann>bob@0sretweet;ann>bob@1dreply;");
  EXPECT_EQ(Read(log, "date_order: 'mdy' ids: 'exact' skip_bad_rows: true types: 'Retweet'"),
            "2021-03-04T00:00:00Z Ann>bob@0sretweet;");
  EXPECT_THAT(Read(log, "date_order: 'mdy' ids: 'exact' skip_bad_rows: true types: 'retwet'"),
              HasSubstr("did you mean"));
}

TEST(ReadLog, ReadsThePartsOfATableByItsHeader) {
  const std::string head = "target,source,time\n1e+05,b,1600000000\n";
  const std::string rest = "# more\nc,d,1600000001\n";
  EXPECT_EQ(Read(Packed("zip", {head, rest})), "2020-09-13T12:26:40Z b>100000@0s;d>c@1s;");
  EXPECT_THAT(Read(Packed("zip", {rest, head})), HasSubstr("name this file first"));
  EXPECT_THAT(Read(Packed("zip", {head, Packed("gzip", {head})})), HasSubstr("would count twice"));
}

TEST(ReadLog, SkipsALastLineThatIsCutWithinAnId) {
  std::string log = "time,source,target\n";
  for (int row = 0; row < 30; ++row)
    absl::StrAppend(&log, 1600000000 + row, ",12345,", 67890 + row, "\n");
  EXPECT_EQ(Read(log + "1600000099,12345,678"), Read(log));
  EXPECT_NE(Read(log + "1600000099,12345,67800"), Read(log));
}

TEST(ReadLog, LetsALateDateSettleTheOrderOfAll) {
  std::string log = "source,target,time\n";
  for (int row = 0; row < 2000; ++row) log += "a,b,03/04/2021\n";
  EXPECT_THAT(Read(log + "a,b,03/14/2021\n"), testing::StartsWith("2021-03-04T"));
  EXPECT_THAT(Read(log + "a,b,14/04/2021\n"), testing::StartsWith("2021-04-03T"));
}

TEST(ReadLog, TellsTwoDigitYearsFromDays) {
  const std::string year_first = "source,target,time\na,b,21/03/11 09:00\nb,c,21/03/12 09:00\n";
  EXPECT_THAT(Read(year_first), HasSubstr("--date-order dmy or ymd"));
  EXPECT_EQ(Read(year_first, "date_order: 'ymd'"), "2021-03-11T09:00:00Z a>b@0s;b>c@1d;");
  EXPECT_THAT(Read(year_first, "date_order: 'dmy'"), testing::StartsWith("2011-03-21T"));
  EXPECT_EQ(Read("a,b,21-03-11\nb,c,21-03-12\n", "date_order: 'ymd'"),
            "2021-03-11T00:00:00Z a>b@0s;b>c@1d;");
  EXPECT_THAT(Read("source,target,time\na,b,11/03/04\nb,c,11/03/05\n"), HasSubstr("or ymd"));
  std::string monthly = "source,target,time\n";
  for (int month = 0; month < 36; ++month)
    absl::StrAppend(&monthly, "a,b,", 19 + month / 12, ".", 1 + month % 12, ".01\n");
  for (const std::string& log :
       {monthly, year_first + "c,d,01/05/2021 10:00\n", std::string("a,b,21-03-11\n")})
    EXPECT_THAT(Read(log), HasSubstr("--date-order dmy or ymd"));
  EXPECT_THAT(Read("a,b,2021-04-01\n", "until: '21/04/30'"), HasSubstr("--date-order dmy or ymd"));
  EXPECT_EQ(Read("source,target,time\na,b,31/12/20\nb,c,01/01/21\n"),
            "2020-12-31T00:00:00Z a>b@0s;b>c@1d;");
}

TEST(ReadLog, RefusesWhatItCouldMisread) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"", "no events"},
      {"source,target,time\n", "no events"},
      {"1 1 1600000000\n", "1 are self-interactions"},
      {"1 2 1600000000\n\n2 3 soon\n4 5 1600000001\n", "line 3: \"soon\" is not a time"},
      {"1 2 soon\n2 3 1600000000\n4 5 1600000001\n", "line 1: \"soon\" is not a time"},
      {"1 2 1600000000\n2 3\n", "line 2: the row that starts with \"2\" has 2 of the 3"},
      {"1 2 1600000000\n2 3 1600000000000\n", "line 2: the time 1600000000000 is in milliseconds"},
      {"1 2 1600000000\n2 3 0\n3 4 1600000001\n",
       "line 2 (1970-01-01T00:00:00Z) lies 50 years before"},
      {"1 2 99999999999\n", "outside the years"},
      {"1 2 202103110900\n", "could be dates or seconds"},
      {"source,target,date\n1,2,44266.375\n", "could be dates or seconds"},
      {"source target time\n1 8 9 1600000000\n", "one cell more than the header"},
      {"0,ann,bob,1600000000\n", "looks like a word"},
      {"0 7 8 1600000000\n1 7 9 1600000000\n2 5 8 1600000001\n3 4 8 1600000002\n4 9 8 1600000003\n",
       "row number"},
      {"1600000000 813286011 250738771\n1600000001 250738771 813286011\n", "looks like the time"},
      {"a\tb\t1600000000\t\"We\nc\td\t1600000001\tshall\"\n", "runs over the event"},
      {"source,target,date\n1,2,20210311\n", "could be dates or seconds"},
      {"source,target,time\n1,2,03/04/2021\n", "--date-order dmy"},
      {"source,target,time\n1,2,2021-02-30\n", "is not a time"},
      {"source,target,date\n1,2,20210304\n1,3,\n1,4,20210404\n", "could be dates or seconds"},
      {"source,target,date\n1,2,2019\n", "could be dates or seconds"},
      {"source,target,time\n1,3,1600000000,4,5,1600000001\n1,2,1600000002\n", "6 cells"},
      {"source,target,time\n1,2,5\ntarget,source,time\n1,2,6\n", "another header"},
      {"source,target,time\n9.1E17,2,5\n", "has been rounded"},
      {"source,target,time\n1.23457e+06,2,5\n", "has been rounded"},
      {"source,target,time\n910000000000000128.0,2,5\n", "has been rounded"},
      {"5 7 813286011 1600000000\n9 8 250738771 1600000001\n", "looks like an id"},
      {"1 2 1\n2 3 5\n3 4 2\n", "looks like a weight"},
      {"source,target\n1,2\n", R"(no time column among "source", "target")"},
      {"source,target,time\nAnn,bob,1\nbob,@ann,2\n", "--ids handles"},
      {"source,target,time\n1,2,13/04/2021\n1,2,04/13/2021\n", "line 3"},
      {"source,target,time\n9.011E+17,2,5\n", "has been rounded"},
      {"source,target,time\n\"1,2,5\n3,4,6\n", "line 2: the quotes do not pair up"},
  };
  for (const auto& [bytes, message] : cases) EXPECT_THAT(Read(bytes), HasSubstr(message));
  EXPECT_THAT(Read("1 2 1600000000\n", "from: '2005'"), HasSubstr("--from is 2005"));
  EXPECT_THAT(Read("a,b,\nb,c,1600000000\n", "columns: 'source=1,target=2,time=3'"),
              HasSubstr("line 1"));
  EXPECT_THAT(Read("1 2 1600000000\n", "columns: 'type=9'"), HasSubstr("no column 9"));
  EXPECT_THAT(Read(std::string("1\0 \0", 4)), HasSubstr("UTF-8"));
  EXPECT_THAT(Read("1 2 1600000000\n", "columns: 'source=2'"), HasSubstr("both source and target"));
  EXPECT_THAT(Read("1 2 1600000000\n", "columns: 'sorce=2'"), HasSubstr("did you mean \"source\""));
}

TEST(ReadLog, UnpacksWholeFilesAndRefusesDamagedOnes) {
  const std::string plain = AsCsv(RandomEvents(1, 1000, 30'000));
  const std::string expected = Read(plain);
  for (const char* name : {"gzip", "zstd", "bzip2", "xz", "zip"}) {
    const std::string packed = Packed(name, {plain});
    EXPECT_TRUE(Read(packed) == expected) << name;
    EXPECT_THAT(Read(packed.substr(0, packed.size() * 9 / 10)), HasSubstr("cannot read")) << name;
  }
  std::string bad_checksum = Packed("gzip", {plain});
  bad_checksum[bad_checksum.size() - 6] ^= 1;
  EXPECT_THAT(Read(bad_checksum), HasSubstr("damaged"));
  const size_t middle = plain.find('\n', plain.size() / 2) + 1;
  EXPECT_TRUE(Read(Packed("zip", {plain.substr(0, middle),
                                  Packed("xz", {plain.substr(middle)})})) == expected);
}

TEST(ReadLog, ReadsTheRealLogs) {
  if (SharedFile("data").empty()) GTEST_SKIP() << "the shared data is not there";
  const std::vector<std::tuple<const char*, const char*, uint64_t>> logs = {
      {"higgs/higgs-activity_time.txt.gz", "", 563'069},
      {"sanremo/Sanremo2016_final-activity.txt.gz", "", 466'678},
      {"conover/retweet.edgelist.gz", "source=2,target=1,time=5", 61'157},
      {"mathoverflow/sx-mathoverflow.txt.gz", "", 506'550},
      {"collegemsg/CollegeMsg.txt.gz", "", 59'835},
      {"radoslaw/out.radoslaw_email.gz", "", 82'927}};
  for (const auto& [name, columns, rows] : logs) {
    proto::Input input;
    input.add_events(SharedFile("data/") + name);
    input.set_columns(columns);
    const absl::StatusOr<EventLog> log = ReadLog(input);
    ASSERT_TRUE(log.ok()) << log.status();
    EXPECT_EQ(log->events.size() + log->summary.self_interactions(), rows) << name;
    EXPECT_GT(log->summary.first_time(), *ParseDate("2004-01-01")) << name;
  }
}

}  // namespace
}  // namespace linkloop
