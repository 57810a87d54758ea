// A run's folder when it is replaced, moved or passed around.

#include <map>

#include "absl/strings/str_cat.h"
#include "tests/support/cli.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

class Folder : public Cli {
 protected:
  Folder() { scratch_.Write("groups.csv", "user,group\nu0,a\nu1,b\nu2,a\n"); }

  // Every file and folder within, with a hash of each file.
  std::map<std::string, size_t> Tree(const std::string& name) const {
    std::map<std::string, size_t> tree;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch_ / name))
      tree[entry.path()] =
          entry.is_directory() ? 0 : std::hash<std::string>()(Contents(entry.path()));
    return tree;
  }

  const std::string run_ = "run --events log.csv --step 100s --replicates 2 ";
};

TEST_F(Folder, AnOverwriteThatFailsLeavesTheOldRun) {
  for (const char* old : {"--groups groups.csv", "--sweep seed=1,2"}) {
    Succeeds(absl::StrCat(run_, "--out out/ --overwrite ", old));
    const auto before = Tree("out");
    for (const char* sweep : {"", "--sweep seed=2,3"}) {
      EXPECT_EQ(Shell(absl::StrCat("$LINKLOOP ", run_,
                                   "--out out/ --overwrite --predictors katz:beta=0.9 ", sweep)),
                1);
      EXPECT_THAT(File("stderr"), HasSubstr("The run in out/ is as it was"));
      EXPECT_EQ(Tree("out"), before);
    }
  }
}

TEST_F(Folder, AnOverwriteThatIsInterruptedKeepsTheOldRunUntilItIsFinished) {
  Succeeds(run_ + "--out out --seed 2");
  const std::string old_trace = File("out/trace.csv");
  EXPECT_EQ(Shell(absl::StrCat("ulimit -f 9; $LINKLOOP ", run_, "--out out --overwrite")), 1);
  EXPECT_THAT(File("stderr"), HasSubstr("The old run is kept in out/.replaced/1"));
  EXPECT_TRUE(File("out/.replaced/1/trace.csv") == old_trace);
  Succeeds("report out/.replaced/1");
  Succeeds(run_ + "--out out --overwrite --resume");
  Succeeds(run_ + "--out fresh");
  EXPECT_TRUE(File("out/trace.csv") == File("fresh/trace.csv"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/.replaced"));
}

TEST_F(Folder, AUsersOwnFileIsNeverReplacedOrRemoved) {
  Succeeds(run_ + "--out out --groups groups.csv");
  Succeeds(run_ + "--out out --overwrite");
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/mixing.csv"));
  scratch_.Write("out/mixing.csv", "mine\n");
  Fails(run_ + "--out out --overwrite --groups groups.csv", "mixing.csv is not from a run");
  Succeeds(run_ + "--out out --overwrite --sweep seed=1,2");
  scratch_.Write("out/trace.csv", "mine too\n");
  Fails(run_ + "--out out --overwrite", "trace.csv is not from a run");
  Succeeds(run_ + "--out out --overwrite --sweep seed=3,4");
  EXPECT_EQ(File("out/mixing.csv") + File("out/trace.csv"), "mine\nmine too\n");
}

TEST_F(Folder, TheReportNamesFilesButNoFolders) {
  ASSERT_EQ(
      Shell("mkdir -p private/a private/b && cp log.csv groups.csv private && echo u1,u2,soon "
            ">> private/log.csv && echo u3 > private/barred.csv"),
      0);
  const std::string run =
      "run --events $PWD/private/log.csv --groups $PWD/private/groups.csv --skip-bad-rows "
      "--barred-file $PWD/private/barred.csv --step 100s --replicates 1 --out private/";
  Succeeds(run + "a/out");
  Succeeds(run + "b/out");
  Succeeds("report $PWD/private/a/out $PWD/private/b/out --out both.html");
  for (const char* page : {"private/a/out/report.html", "both.html"}) {
    EXPECT_FALSE(absl::StrContains(File(page), "private/")) << page;
    EXPECT_TRUE(absl::StrContains(File(page), "log.csv, line 602"));
  }
  EXPECT_TRUE(absl::StrContains(File("both.html"), "\"b/out\""));
}

TEST_F(Folder, RunsAgainAfterAMoveTogetherWithItsLog) {
  ASSERT_EQ(Shell("mkdir -p old/data && cp log.csv groups.csv old/data"), 0);
  Succeeds(
      "run --events $PWD/old/data/log.csv --groups old/data/groups.csv --step 100s --replicates 1 "
      "--sweep seed=1,2 --out old/runs/first");
  ASSERT_EQ(Shell("cp old/runs/first/scenario.txtpb copy.txtpb"), 0);
  Succeeds("run copy.txtpb --out copied");
  ASSERT_EQ(Shell("mv old new"), 0);
  Succeeds("run new/runs/first/scenario.txtpb --out again");
  Succeeds("run new/runs/first/2-seed=2/scenario.txtpb --out second");
  Succeeds("run new/runs/first/scenario.txtpb --out new/runs/first --resume");
  EXPECT_EQ(File("again/summary.csv"), File("new/runs/first/summary.csv"));
  EXPECT_TRUE(File("second/trace.csv") == File("new/runs/first/2-seed=2/trace.csv"));
}

TEST_F(Folder, ShardsThatMovedWithTheirLogMergeIntoARunThatRunsAgain) {
  ASSERT_EQ(Shell("mkdir old && mv log.csv old"), 0);
  Succeeds("run --events old/log.csv --step 100s --replicates 1 --shard 0/1 --out old/part");
  ASSERT_EQ(Shell("mv old new"), 0);
  Succeeds("merge new/part --out merged");
  Succeeds("run merged/scenario.txtpb --out again");
}

TEST_F(Folder, RefusesAJournalOfAnotherSeedArmReplicateOrLog) {
  Succeeds(run_ + "--out out");
  Succeeds(run_ + "--out seed --seed 2");
  Succeeds(run_ + "--out shorter --warmup 120s --until 990 --time-unit s");
  for (const auto& [from, to] :
       {std::pair("seed/journals/arm-1-replicate-0.pb", "arm-1-replicate-0.pb"),
        {"out/journals/arm-1-replicate-1.pb", "arm-1-replicate-0.pb"},
        {"out/journals/arm-2-replicate-0.pb", "arm-1-replicate-0.pb"},
        {"shorter/journals/organic.pb", "organic.pb"}}) {
    ASSERT_EQ(
        Shell(absl::StrCat("rm -rf mixed; cp -r out mixed; cp ", from, " mixed/journals/", to)), 0);
    Fails("export mixed --arm adamic-adar --graph graph.csv", "is from another run");
    Fails("report mixed", "is from another run");
  }
}

}  // namespace
}  // namespace linkloop
