// A log that comes through a pipe.

#include <csignal>

#include "absl/strings/str_cat.h"
#include "tests/support/cli.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

constexpr const char* kStreamClock = " --warmup 200s --step 50s --replicates 2 ";

// Defines `until_ CONDITION`, which gives up after a minute.
constexpr const char* kUntil =
    R"(until_() { for i in $(seq 6000); do eval "$1" && return; sleep 0.01; done; exit 9; }; )";

TEST_F(Cli, AStreamGivesTheTraceOfItsFile) {
  Succeeds("generate --events 3000 --duration 1000s --out made.csv --groups groups.csv");
  ASSERT_EQ(Shell("echo nobody,99 >> groups.csv && awk -F, '{print $0 \",\" NR % 7}' groups.csv | "
                  "head -200 > features.csv"),
            0);
  for (const char* more :
       {"",
        "--groups groups.csv --features features.csv --predictors cbcf,content --barred 3,250 "
        "--every 100s",
        "--link-lifetime 120s --rewire 0.5 --onward 0.2 --horizon 20% --cooldown 200s --cohort"}) {
    Succeeds(absl::StrCat("run --events made.csv --out file --overwrite", kStreamClock, more));
    Succeeds(
        absl::StrCat("run --events - --out stream --overwrite", kStreamClock, more, " < made.csv"));
    for (const std::string name : {"/trace.csv", "/summary.csv"})
      EXPECT_TRUE(File("stream" + name) == File("file" + name)) << more;
  }
}

TEST_F(Cli, AStreamIsMeasuredAsItComesAndGoesOnAfterASignal) {
  Succeeds(absl::StrCat("run --events log.csv --out file", kStreamClock));
  const std::string follow = absl::StrCat("run --events - --out stream --resume", kStreamClock);
  ASSERT_EQ(Shell(absl::StrCat(kUntil, "mkfifo pipe; $LINKLOOP ", follow,
                               " < pipe 2> first & exec 3> pipe; ",
                               "awk -F, 'NR == 1 || $3 < 420' log.csv >&3; until_ 'grep -qs "
                               "^random,1,4, stream/trace.csv'; ",
                               "$LINKLOOP report stream > report; $LINKLOOP ", follow,
                               " < log.csv 2> second; kill $!; wait $!")),
            128 + SIGTERM);
  EXPECT_THAT(File("report"), HasSubstr("The run is unfinished"));
  EXPECT_THAT(File("second"), HasSubstr("another run is writing to stream"));
  EXPECT_THAT(File("first"), HasSubstr("--resume goes on"));
  ASSERT_EQ(Shell("sed '100s/^u/v/' log.csv > other.csv"), 0);
  Fails(follow + "< other.csv", "are not those that it ran on");
  Succeeds(follow + "< log.csv");
  EXPECT_THAT(File("stderr"), testing::ContainsRegex("resumed +with [1-4][0-9] rows"));
  ASSERT_EQ(Shell("head -n -5 log.csv > shorter.csv"), 0);
  Fails(follow + "< shorter.csv", "its log went on to");
  EXPECT_TRUE(File("stream/trace.csv") == File("file/trace.csv"));
}

TEST_F(Cli, AStreamWaitsForLateEventsAndCountsThoseTooLate) {
  scratch_.Write("late.csv",
                 "source,target,time\na,b,0\nb,c,103\nb,d,103\nb,e,103\nc,d,99\n"
                 "d,e,106\nd,f,106\nd,g,106\ne,f,98\nf,g,200\n");
  Succeeds(
      "run --events - --out out --warmup 100s --step 50s --predictors none --replicates 1 < "
      "late.csv");
  EXPECT_THAT(File("stderr"), HasSubstr("1 event that came after their step was closed"));
  EXPECT_EQ(ReadCsv(scratch_ / "out/trace.csv").front().at("links"), "2");
  Fails("run --events - --out other --step 50s < late.csv", "needs both --step and --warmup");
}

TEST_F(Cli, AStreamHoldsEarlyEventsUntilItGetsToThem) {
  for (const char* rows : {"NR % 40 == 0", "NR >= 400 && NR < 407", "NR == 2"}) {
    for (const int ahead : {30, 170, 900}) {
      ASSERT_EQ(Shell(absl::StrCat("awk -F, -v OFS=, '", rows, " {print $2, $1, $3 + ", ahead,
                                   "} 1' log.csv > early.csv")),
                0);
      const std::string run = absl::StrCat("run --overwrite --predictors jaccard", kStreamClock);
      Succeeds(run + "--out file --events early.csv");
      Succeeds(run + "--out stream --events - < early.csv");
      EXPECT_TRUE(File("stream/trace.csv") == File("file/trace.csv")) << rows << " " << ahead;
    }
  }
}

TEST_F(Cli, AYoungStreamHoldsARunOfEventsThatLeapAhead) {
  ASSERT_EQ(Shell("awk -F, -v OFS=, 'NR >= 5 && NR < 35 {$3 += 600} 1' log.csv > early.csv"), 0);
  Succeeds(absl::StrCat("run --events - --out out --predictors none", kStreamClock, "< early.csv"));
  EXPECT_THAT(File("stderr"), testing::ContainsRegex("dropped +nothing"));
}

TEST_F(Cli, NothingIsClaimedFromAStreamThatLostManyEvents) {
  ASSERT_EQ(Shell("awk -F, -v OFS=, 'NR >= 300 && NR < 360 {$3 += 400} 1' log.csv > wrong.csv"), 0);
  EXPECT_THAT(Succeeds(absl::StrCat("run --events - --out out", kStreamClock, "< wrong.csv")),
              HasSubstr("Warning: The stream lost"));
}

}  // namespace
}  // namespace linkloop
