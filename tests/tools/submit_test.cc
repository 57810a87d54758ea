// What `submit` asks of Slurm, with scripts in place of sbatch and scancel. slurm_test.sh has the
// real ones.

#include "absl/strings/str_cat.h"
#include "tests/support/cli.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Submitting : public Cli {
 protected:
  // Each notes its arguments in a file. sbatch then runs $ON_shard or $ON_merge.
  Submitting() {
    scratch_.Write("sbatch", R"sh(#!/bin/sh
for script; do :; done
job=$(basename "$script" .sh)
echo "$* $(env | grep ^SBATCH_)" > "$job.call"
eval "$(printenv "ON_$job")"
)sh");
    scratch_.Write("scancel", "#!/bin/sh\necho $* > scancel.call\nexit ${SCANCEL_STATUS:-0}\n");
  }

  int SubmitWith(const std::string& variables, const std::string& arguments = "") const {
    return Shell(absl::StrCat("chmod +x sbatch scancel; rm -rf out *.call; PATH=$PWD:$PATH ",
                              "ON_shard='echo 41' ON_merge='echo 42' ", variables,
                              " $LINKLOOP submit --events log.csv --out out --shards 4 ",
                              arguments));
  }
};

TEST_F(Submitting, FindsTheJobIdAmongASitesOwnLines) {
  ASSERT_EQ(SubmitWith("ON_shard='seq -f \"%g hours left\" 20000; echo 41; echo Bye'"), 0)
      << File("stderr");
  EXPECT_THAT(File("stdout"), HasSubstr("job 41, an array of 4"));
  EXPECT_THAT(File("merge.call"), HasSubstr(" --dependency=afterany:41 "));
}

TEST_F(Submitting, TheMergeFollowsTheArrayToItsCluster) {
  ASSERT_EQ(SubmitWith("ON_shard='echo \"41;b\"'", "--sbatch=-Ma,b"), 0);
  EXPECT_THAT(File("merge.call"), HasSubstr(" -Ma,b --clusters=b "));
}

TEST_F(Submitting, AThrottleIsForTheArrayAlone) {
  for (const char* words : {"--array=0-3%2", "--array=%2", "--ar=0-3%2", "-a0-3%2", "-Ha%2",
                            "-a --sbatch=0-3%2", "--array --sbatch=%2"}) {
    ASSERT_EQ(SubmitWith("", absl::StrCat("--sbatch=", words, " --sbatch=-t --sbatch=9")), 0);
    EXPECT_THAT(File("shard.call"), HasSubstr(" --array=0-3%2 ")) << words;
    EXPECT_THAT(File("merge.call"), Not(HasSubstr("%2"))) << words;
    for (const char* call : {"shard.call", "merge.call"})
      EXPECT_THAT(File(call), HasSubstr(" -t 9 ")) << words;
  }
}

TEST_F(Submitting, ADependencyIsForTheArrayAlone) {
  for (const char* words :
       {"--dependency=afterok:7", "--dep=afterok:7", "-dafterok:7", "-d --sbatch=afterok:7"}) {
    ASSERT_EQ(SubmitWith("", absl::StrCat("--sbatch=", words)), 0);
    EXPECT_THAT(File("shard.call"), HasSubstr("afterok:7")) << words;
    EXPECT_THAT(File("merge.call"), Not(HasSubstr("afterok:7"))) << words;
    EXPECT_THAT(File("merge.call"), HasSubstr("afterany:41")) << words;
  }
}

TEST_F(Submitting, OnlyTheMergeIsWaitedFor) {
  ASSERT_EQ(
      SubmitWith("SBATCH_WAIT=1 SBATCH_ARRAY_INX=0-9", "--sbatch=-WQ --sbatch=--wait-all-nodes=1"),
      0);
  EXPECT_THAT(File("shard.call"), Not(testing::ContainsRegex(" -[WQ]|SBATCH_WAIT")));
  EXPECT_THAT(File("shard.call"), HasSubstr(" --wait-all-nodes=1 "));
  EXPECT_THAT(File("merge.call"), HasSubstr(" -W --wait-all-nodes=1 "));
  EXPECT_THAT(File("merge.call"), Not(HasSubstr("SBATCH_ARRAY_INX")));

  EXPECT_EQ(SubmitWith("ON_merge='echo 42; exit 1'", "--sbatch=--wait"), 1);
  EXPECT_THAT(File("stderr"), HasSubstr("the merge, job 42, failed"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "scancel.call"));
}

TEST_F(Submitting, SaysWhereTheLogsAre) {
  ASSERT_EQ(SubmitWith("", "--sbatch=-o/logs/%j"), 0);
  EXPECT_THAT(File("stdout"), testing::ContainsRegex("their logs +/logs/%j"));
}

TEST_F(Submitting, RefusesOptionsThatWouldSpoilTheRun) {
  for (const auto& [word, message] :
       std::map<std::string, std::string>{{"--array=0-2", "the shards need the tasks 0-3"},
                                          {"-a0-3:2", "the shards need the tasks 0-3"},
                                          {"--array=%few", "--array=%N"},
                                          {"--chd=/tmp", "cannot set --chdir"},
                                          {"-D/tmp", "cannot set --chdir"},
                                          {"time=9", "not an option"}}) {
    EXPECT_EQ(SubmitWith("", "--sbatch=" + word), 1);
    EXPECT_THAT(File("stderr"), HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(scratch_ / "shard.call"));
  }
}

TEST_F(Submitting, ARefusedArrayLeavesNothingBehind) {
  EXPECT_EQ(SubmitWith("ON_shard='echo Welcome; echo No account; exit 1'", "--shards 1002"), 1);
  EXPECT_THAT(File("stderr"), HasSubstr("No account"));
  EXPECT_THAT(File("stderr"), HasSubstr("MaxArraySize"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/shards"));
}

TEST_F(Submitting, ARefusedMergeCancelsTheArray) {
  EXPECT_EQ(SubmitWith("ON_shard='echo \"41;b\"' ON_merge='exit 1'"), 1);
  EXPECT_EQ(File("scancel.call"), "--clusters=b 41\n");
  EXPECT_THAT(File("stderr"), HasSubstr("job 41, is cancelled"));
  EXPECT_EQ(SubmitWith("ON_merge='exit 1' SCANCEL_STATUS=1"), 1);
  EXPECT_THAT(File("stderr"), HasSubstr("job 41, could not be cancelled"));
}

}  // namespace
}  // namespace linkloop
