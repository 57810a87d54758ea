#include "sim/input/features.h"

#include "gmock/gmock.h"
#include "sim/input/read_log.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<EventLog> WithFeatures(const std::string& table, const std::string& categorical = "",
                                      bool adds_users = false) {
  const Scratch scratch;
  proto::Input input;
  input.add_events(scratch.Write("log.csv", "a,b,1600000000\nc,d,1600000001\n"));
  input.set_features(scratch.Write("features.csv", table));
  input.set_categorical(categorical);
  EventLog log = *ReadLog(input);
  if (absl::Status status =
          ReadFeatures(input, adds_users ? Strangers::kAdd : Strangers::kIgnore, log);
      !status.ok())
    return status;
  return log;
}

TEST(Features, CategoriesAreOneHotAndLargeNumbersBecomeRanks) {
  const std::string clean =
      "user,side,flag,followers,code\n"
      "a,left,1,90000,7\nb,left,0,3,8\nc,,0.5,3,7\nz,right,,500,8\ny,right,0.5,,9\n";
  const EventLog log = *WithFeatures(clean, "code");
  EXPECT_THAT(log.features.values, ElementsAre(1, 0, 1, 0.875, 1, 0,   //
                                               1, 0, 0, 0.25, 0, 1,    //
                                               0, 0, 0.5, 0.25, 1, 0,  //
                                               0, 0, 0.5, 0.5, 0, 0));
  const proto::InputSummary::Features& summary = log.summary.features();
  EXPECT_EQ(summary.without_row(), 1);
  EXPECT_EQ(summary.empty_cells(), 1);
  EXPECT_THAT(summary.ranked(), ElementsAre("followers"));
  EXPECT_THAT(summary.cut(), ElementsAre("code"));

  const std::string saved =
      "\xEF\xBB\xBFOur users;;;;\r\n\r\nID;Side;Flag;Followers;Code\r\n"
      "y;RIGHT;0,5;NA;9\r\nz;right;;5E+02;8\r\nc;;0,5;3;7\r\nb;Left;0;3;8\r\na;left;1;90000;7."
      "0\r\n";
  EXPECT_EQ(WithFeatures(saved, "code")->features.values, log.features.values);
  EXPECT_EQ(WithFeatures(clean, "code", /*adds_users=*/true)->ids[4], "y");
}

TEST(Features, FindsTheUsersByTheirHeading) {
  for (const char* table : {",user,x\n0,a,É\n1,b,é\n", "Title\nx,ID\né,b\ne\u0301,a\n"}) {
    EXPECT_THAT(WithFeatures(table)->features.values, ElementsAre(1, 1, 0, 0)) << table;
  }
}

TEST(Features, ReadsNumbersWithEitherDecimalMark) {
  for (const char* table : {"user\tx\na\t1,5\nb\t1,25\n", "user,x\na,\"1,200.5\"\nb,999\n",
                            "user;x\na;1.200.000\nb;999,5\n", "user,x\na,10%\nb,9.5%\n"}) {
    EXPECT_THAT(WithFeatures(table)->features.values, ElementsAre(0.75, 0.25, 0.5, 0.5)) << table;
  }
}

TEST(Features, RefusesWhatCouldBeMisread) {
  const auto error = [](const std::string& table, const std::string& categorical = "") {
    return std::string(WithFeatures(table, categorical).status().message());
  };
  EXPECT_THAT(error("a,1\nb,0\n"), HasSubstr("put a header above it"));
  EXPECT_THAT(error("user,x\na,1\na,0\n"), HasSubstr("line 3: the user \"a\" has another row"));
  EXPECT_THAT(error("user,x\na,1,2\n"), HasSubstr("3 cells, and the header 2"));
  EXPECT_THAT(error("user,x\nA,1\n"), HasSubstr("a row for 0 of the 4 users"));

  EXPECT_THAT(error("user;x\na;1.234\nb;12\n"), HasSubstr("may or may not be a fraction"));
  EXPECT_THAT(error("user,name\na,Ann\nb,Bo\n"), HasSubstr("gives 0 features"));
  EXPECT_THAT(error("user,dorm\na,1\n", "drom"), HasSubstr("dorm"));
  std::string ages = "user,age\na,unknown\n";
  for (int age = 20; age < 40; ++age) absl::StrAppend(&ages, "u", age, ",", age % 3, "\n");
  EXPECT_THAT(error(ages), HasSubstr("has numbers, but also \"unknown\""));
}

}  // namespace
}  // namespace linkloop
