#include "core/status.h"
#include "gmock/gmock.h"
#include "sim/input/read_log.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

// The groups of the users 1, 2, 007 and d, or the error.
std::string GroupsFrom(const std::string& table) {
  const Scratch scratch;
  proto::Input input;
  input.add_events(scratch.Write("log.csv", "source,target,time\n1,2,10\n007,d,20\n"));
  input.set_groups(scratch.Write("groups.csv", table));
  const absl::StatusOr<EventLog> log = ReadLog(input);
  if (!log.ok()) return std::string(log.status().message());
  std::string names;
  for (const uint32_t group : log->groups.of) {
    absl::StrAppend(
        &names,
        group < log->groups.count ? log->summary.group(static_cast<int>(group)).name() : "-", ";");
  }
  return names;
}

TEST(Groups, AreTheSameHoweverTheFileWasSaved) {
  for (const char* table :
       {"user,group\n1,left\n2,far right\n007,left\n",
        "1\tleft\n2\tfar right\n007\tleft\n7\tother\n",
        "\xEF\xBB\xBFUser ID;Party\r\n1;left\r\n\r\n2;far right\r\n007;left\r\nd;\r\n",
        "Sides of accounts\n\ngroup,user\nleft,1\nfar right,2\nleft,007\n",
        "Exported from a sheet,,\n,user,group\n0,1.0,left\n1,2.0,far right\n2,007,left\n3,d,NA\n",
        "\"who\",\"camp\"\n\"1\",\"Left\"\n\"2\",\"far right\"\n\"007\",\"left\"\n\"1\",\"LEFT\"\n",
        "# sides\n1 left\n2 \"far right\"\n007 left\n", "camp,id\nleft,1\nfar right,2\nleft,007\n",
        "1,left,\n2,far right,\n007,left,\n"}) {
    EXPECT_EQ(GroupsFrom(table), "left;far right;left;-;") << table;
  }
}

TEST(Groups, ThatCouldBeMisreadAreRefused) {
  for (const auto& [table, message] : std::vector<std::pair<const char*, const char*>>{
           {"1,a\n2,b\n1,b\n", R"(line 3: the user "1" is in the group "b" here and in "a" above)"},
           {"1 left\n2 far right\n", "line 2: the row has 3 cells"},
           {"user group\n1 left\n2 far right\n", "line 3: the row has 3 cells"},
           {"1,0.5,a\n2,0.1,b\n", "name each column in a header, as in user,group"},
           {"user\tgroup\n1\t2\ta\n2\td\tb\n", "line 2: the row has 3 cells where 2 are expected"},
           {"user,group\n1,Left, radical\n", "line 2: the row has 3 cells"},
           {"Id,Label\n1,Ann\n2,Bo\nd,Cy\n", "puts each user in a group of their own"},
           {"user,cluster,Party\n1,a,b\n", R"(has the columns "cluster" and "Party")"},
           {"user,group\n@1,a\n@2,b\n", "names no user of the log; it has ids such as \"@2\""},
           {"1\n2\n", "gives no user of the log a group"},
           {"user,group\n9.011E+17,a\n", "has been rounded"},
           {"", "names no user"}}) {
    EXPECT_THAT(GroupsFrom(table), testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace linkloop
