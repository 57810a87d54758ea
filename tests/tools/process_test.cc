// The program among signals and limits.

#include <unistd.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/support/cli.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

constexpr const char* kClock = " --warmup 200s --step 50s --replicates 2 ";

TEST_F(Cli, ARunThatIsKilledAgainAndAgainEndsAsOneThatWasNot) {
  Succeeds("generate --events 4000 --out made.csv");
  const std::string run =
      "run --events made.csv --predictors cbcf,random --replicates 2 --step 20h --out ";
  Succeeds(run + "whole");
  ASSERT_EQ(Shell(absl::StrCat(
                "for wait in $(seq 10 15 400); do $LINKLOOP ", run,
                "killed --resume --checkpoint-every 0s & sleep ${wait}e-3; ",
                "kill -9 $!; wait $!; case $? in 0) break ;; 137) ;; *) exit 1 ;; esac; done")),
            0)
      << File("stderr");
  Succeeds(run + "killed --resume");
  EXPECT_TRUE(File("killed/trace.csv") == File("whole/trace.csv"));
}

TEST_F(Cli, ADiskThatFillsLosesNothing) {
  const std::string run = absl::StrCat("run --events log.csv", kClock, "--resume --out ");
  Succeeds(run + "whole");
  for (const int blocks : {0, 2, 9, 40, 200}) {
    EXPECT_EQ(Shell(absl::StrCat("(ulimit -f ", blocks, "; exec $LINKLOOP ", run,
                                 "full) 2>&1 | grep 'cannot write full/.*: File too large'")),
              0)
        << blocks;
  }
  Succeeds(run + "full");
  EXPECT_TRUE(File("full/trace.csv") == File("whole/trace.csv"));
  EXPECT_EQ(Shell("ulimit -f 1; $LINKLOOP report whole"), 1);
  EXPECT_TRUE(File("whole/report.html") == File("full/report.html"));
}

TEST_F(Cli, RefusesAFolderThatCannotBeWritten) {
  // Root must first give up its right to write anywhere.
  const char* const as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
  if (Shell(absl::StrCat("mkdir -m 555 shut; ", as_user, "test ! -w shut")) != 0)
    GTEST_SKIP() << "this user can write anywhere";
  EXPECT_EQ(Shell(absl::StrCat(as_user, "$LINKLOOP run --events log.csv --out shut/run")), 1);
  EXPECT_EQ(File("stderr"), "linkloop: cannot write shut/run: Permission denied\n");
}

TEST_F(Cli, RefusesAtOnceWhatIsPastALimit) {
  if (LINKLOOP_SANITIZE) GTEST_SKIP() << "AddressSanitizer needs terabytes of address space";
  Succeeds("generate --events 400000 --users 400000 --out wide.csv");
  for (const auto& [command, message] : std::map<std::string, std::string>{
           {"tr '\\0' a < /dev/zero | $LINKLOOP inspect --events -",
            "the line is longer than 64 MB"},
           {"$LINKLOOP run --events log.csv --out x --step 0.0001s", "give a longer --step"},
           {"$LINKLOOP run --events log.csv --out x --step 0.01s --replicates 10000",
            "lower --replicates"},
           {"$LINKLOOP run --events log.csv --out x --step 0.01s --replicates 20",
            "the trace needs at least"},
           {"$LINKLOOP run --events log.csv --out x --sweep top_k=$(seq -s, 100) --sweep "
            "budget=$(seq -s, 100)",
            "limit is 1000"},
           {"$LINKLOOP run --events wide.csv --out x --audience all --top-k 1000", "lower --top-k"},
           {"$LINKLOOP run --events wide.csv --out x --predictors factblr:rank=512",
            "lower the rank of factblr"},
           {"(echo 1 2 1600000000; seq -f '2 3 %.0f' 1700000000 1700000060) | $LINKLOOP run "
            "--events - --out y --warmup 1s --step 1s",
            "lengthen --step"}}) {
    EXPECT_EQ(Shell("ulimit -v 1200000; ulimit -t 10; " + command), 1) << command;
    EXPECT_THAT(File("stderr"), HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(scratch_ / "x"));
  }
}

TEST_F(Cli, StartsUnderALimitThatLeavesNoRoomForThreadsOfOpenBlas) {
  if (LINKLOOP_SANITIZE) GTEST_SKIP() << "AddressSanitizer needs terabytes of address space";
  EXPECT_EQ(Shell("ulimit -v 200000; ulimit -t 10; OPENBLAS_NUM_THREADS=8 $LINKLOOP --version"), 0);
}

TEST_F(Cli, HasAllItsCoresOnceItHasStarted) {
  // Opening the pipe for writing waits until the program has opened it too.
  EXPECT_EQ(Shell("mkfifo pipe; $LINKLOOP inspect --events pipe & exec 3> pipe; "
                  "grep -h Cpus_allowed: /proc/$$/status /proc/$!/status | uniq -c > cores; "
                  "cat log.csv >&3; exec 3>&-; wait $!"),
            0);
  EXPECT_THAT(File("cores"), HasSubstr("2 Cpus_allowed"));
}

TEST_F(Cli, FitsFactorsUnderALimitOrSaysWhyNot) {
  if (LINKLOOP_SANITIZE) GTEST_SKIP() << "AddressSanitizer needs terabytes of address space";
  for (const char* command :
       {"run --out out --overwrite --replicates 1 --step 300s", "recommend"}) {
    const auto under = [&](int megabytes, const char* threads) {
      return Shell(absl::StrCat("ulimit -v ", megabytes * 1000, "; ulimit -t 20; $LINKLOOP ",
                                command, " --events log.csv --predictors cbcf,factblr ", threads));
    };
    EXPECT_EQ(under(200, ""), 1);
    EXPECT_THAT(File("stderr"), testing::EndsWith("raise the limit (ulimit -v or -d)\n"));
    for (const int megabytes : {300, 1000})
      EXPECT_EQ(under(megabytes, "--threads 64"), 0) << File("stderr");
  }
}

TEST_F(Cli, AdvisesFewerThreadsOnlyIfEachHoldsAGraph) {
  if (LINKLOOP_SANITIZE) GTEST_SKIP() << "AddressSanitizer needs terabytes of address space";
  Succeeds("generate --events 400000 --users 400000 --out wide.csv");
  // The factors alone would just fit, so the run is not refused before it starts.
  for (const int threads : {1, 2}) {
    EXPECT_EQ(
        Shell(absl::StrCat(
            "ulimit -v 830000; $LINKLOOP run --events wide.csv --out out ",
            "--overwrite --warmup 29d --predictors factblr:rank=120:epochs=1 --threads ", threads)),
        1);
    EXPECT_THAT(File("stderr"), HasSubstr("out of memory, with 0.85 GB"));
    EXPECT_EQ(absl::StrContains(File("stderr"), "fewer --threads"), threads > 1);
  }
}

TEST_F(Cli, ClosedStreamsDoNotSpoilItsFiles) {
  const std::string run = absl::StrCat("run --events log.csv --overwrite", kClock, "--out ");
  Succeeds(run + "open");
  for (const char* closing : {">&- 2>&-", "<&- >&- 2>&-", "<&- 2>&-", "2>&-", ">&-"}) {
    Succeeds(run + "closed " + closing);
    for (const std::string name : {"/.lock", "/trace.csv"})
      EXPECT_TRUE(File("closed" + name) == File("open" + name)) << closing;
    Succeeds("report closed");
  }
}

TEST_F(Cli, ExportsAndTheReportShowHandles) {
  Succeeds("run --events " LINKLOOP_SOURCE_DIR
           "/tests/fixtures/tweets/v1.jsonl --out out --predictors none --step 1m");
  Succeeds("export out --graph graph.csv --communities communities.csv");
  EXPECT_THAT(
      File("graph.csv"),
      HasSubstr("source_handle,target_handle\n11,22,organic,2021-06-01T08:00:00Z,Ada,Bo\n"));
  EXPECT_EQ(Where(ReadCsv(scratch_ / "communities.csv"), "user", "33").at(0).at("handle"), "cy");
}

}  // namespace
}  // namespace linkloop
