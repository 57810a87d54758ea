// A run that is stopped, cut off or given more log must end as one that never was.

#include <random>

#include "absl/strings/str_cat.h"
#include "core/predict/catalogue.h"
#include "gmock/gmock.h"
#include "hwy/targets.h"
#include "sim/output/export.h"
#include "sim/output/trace_reader.h"
#include "sim/run/merge.h"
#include "sim/run/study.h"
#include "sim/scenario/scenario_file.h"
#include "sim/stop.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Resume : public testing::Test {
 protected:
  Resume() { WriteLog(events_); }

  void WriteLog(const std::vector<TestEvent>& events) const {
    std::string text = "source,target,time,text\n";
    for (const auto& [source, target, second] : events) {
      absl::StrAppend(&text, source, ",", target, ",", second, ",w", second % 13, " ", target,
                      "\n");
    }
    scratch_.Write("log.csv", text);
  }

  std::vector<TestEvent> Before(int64_t second) const {
    return {events_.begin(), std::ranges::lower_bound(events_, second, {}, &TestEvent::second)};
  }

  // Stops after this many rows, if that is not 0. Returns any error.
  std::string Run(const std::string& name, int rows = 0, StudyOptions options = {}) {
    const auto scenario = ReadScenario(scratch_.Write(
        "scenario.txtpb", absl::StrCat("input { events: 'log.csv' ", input_, "} ", scenario_)));
    options.out = scratch_ / name;
    options.resume = true;
    options.threads = rows == 0 ? 2 : 1;
    options.on_start = [&](const proto::Header&, uint64_t kept) { kept_ = kept; };
    options.on_progress = [&](double) { stop_requested = --rows == 0; };
    const absl::Status status = RunStudy(scenario.value(), options).status();
    stop_requested = false;
    return std::string(status.message());
  }

  // Of the files that hold results, by path.
  std::map<std::string, size_t> Hashes(const std::string& name) const {
    std::map<std::string, size_t> hashes;
    for (const fs::path& file : fs::recursive_directory_iterator(scratch_ / name)) {
      if (file.extension() == ".csv" || file.parent_path().filename() == "journals")
        hashes[file.lexically_relative(scratch_ / name)] = std::hash<std::string>()(Contents(file));
    }
    return hashes;
  }

  void ExpectToEndAsFresh(const std::string& name) {
    ASSERT_EQ(Run(name), "");
    const uint64_t kept = kept_;
    if (!fs::exists(scratch_ / "fresh")) {
      ASSERT_EQ(Run("fresh"), "");
    }
    kept_ = kept;
    EXPECT_EQ(Hashes(name), Hashes("fresh"));
  }

  void PretendAnotherBuild(const std::string& name) const {
    const std::string path = scratch_ / name + "/trace.pb";
    TraceReader rows = TraceReader::Open(path).value();
    proto::Header header = rows.header();
    header.set_build("another");
    OutputFile file = OutputFile::Create(path).value();
    WriteMessage(header, file);
    Require(rows.ForEach([&](const proto::Record& record) { WriteMessage(record, file); }));
    Require(file.Close());
  }

  // A model that is still fresh, as in the log's silent stretch, has no checkpoint.
  void ExpectToSurviveStops() {
    int stalls = 0;
    uint64_t stored = 0;
    for (int rows = 3; Run("run", rows).starts_with("stopped"); rows = 3 + stalls) {
      stalls += kept_ == stored ? 0 : 1;
      stored = kept_ + rows;
    }
    EXPECT_LE(stalls, 2);
    EXPECT_GT(kept_, 12);
    ExpectToEndAsFresh("run");
  }

  Scratch scratch_;
  std::vector<TestEvent> events_ = RandomEvents(1, 150, 1200);
  std::string input_;
  std::string scenario_ =
      "warmup: '200s' step: '100s' replicates: 2 arm { predictor: 'jaccard' } accept: 0.3 ";
  uint64_t kept_ = 0;
};

TEST_F(Resume, EveryPredictorGoesOnFromItsCheckpoints) {
  for (const SharedKind& kind : PredictorKinds()) {
    SCOPED_TRACE(kind->name);
    for (const char* name : {"run", "fresh"}) fs::remove_all(scratch_ / name);
    scenario_ = absl::StrCat(
        "warmup: '200s' step: '80s' replicates: 1 link_lifetime: '400s' keep_lists: true accept: "
        "0.2 arm { predictor: '",
        kind->name, "' }");
    ExpectToSurviveStops();
  }
}

TEST_F(Resume, EveryMechanismGoesOnFromItsCheckpoints) {
  scratch_.Write("groups.csv", "user,group\nu0,a\nu1,b\nu2,a\nu5,b\nu9,b\n");
  input_ = "groups: 'groups.csv'";
  for (const char* more :
       {"every: '300s' metrics: 'all' cohort: true treated: 0.6 distance_sources: '20'",
        "onward: 0.3 rewire: 0.5 reciprocate: 0.5 link_lifetime: '150s' cooldown: '300s' horizon: "
        "'700s'",
        "placebo: no_feedback weak_ties: 0.5 exposure_cap: 4 barred: 'u3' budget: 9 window { from: "
        "'200s' until: '400s' change { predictor: 'popularity' } }"}) {
    SCOPED_TRACE(more);
    for (const char* name : {"run", "fresh"}) fs::remove_all(scratch_ / name);
    scenario_ = absl::StrCat(
        "warmup: '200s' step: '100s' replicates: 1 arm { predictor: 'jaccard' } arm { predictor: "
        "'cbcf' } ",
        more);
    ExpectToSurviveStops();
  }
}

TEST_F(Resume, ALogThatHasGrownExtendsTheRun) {
  scenario_ +=
      "arm { predictor: 'cbcf' } arm { predictor: 'content' } horizon: '400s' link_lifetime: "
      "'250s' onward: 0.2";
  for (const int64_t end : {350, 380, 590, 720, 1000}) {
    WriteLog(Before(end));
    fs::remove_all(scratch_ / "fresh");
    ExpectToEndAsFresh("run");
    EXPECT_EQ(kept_ > 0, end > 350);
  }
}

TEST_F(Resume, TakesTheClockThatTheRunChose) {
  scenario_ = "replicates: 1";
  WriteLog(Before(300));
  ASSERT_EQ(Run("run"), "");
  WriteLog(Before(500));
  ASSERT_EQ(Run("run"), "");
  scenario_ = "replicates: 1 warmup: '30s' step: '2s'";
  ExpectToEndAsFresh("run");
}

TEST_F(Resume, RefusesAnotherScenarioOrLogAndChangesNothing) {
  ASSERT_EQ(Run("run"), "");
  const auto stored = Hashes("run");
  const std::string trace = Contents(scratch_ / "run/trace.pb");
  std::vector<TestEvent> changed = events_;
  changed[500].target = "stranger";
  WriteLog(changed);
  EXPECT_THAT(Run("run"),
              HasSubstr(absl::StrCat("events of step ", changed[500].second / 100 - 1)));
  changed = events_;
  changed.back().target = "stranger";
  WriteLog(changed);
  EXPECT_THAT(Run("run"), HasSubstr("events of step 8"));
  WriteLog(Before(950));
  EXPECT_THAT(Run("run"), HasSubstr("its log went on to"));
  WriteLog(events_);
  input_ = "groups: '" + scratch_.Write("groups.csv", "user,group\nu0,a\n") + "'";
  EXPECT_THAT(Run("run"), HasSubstr("groups or features"));
  input_.clear();
  scenario_ += "seed: 2";
  EXPECT_THAT(Run("run"), HasSubstr("seed: 1, not 2"));
  EXPECT_EQ(Hashes("run"), stored);
  EXPECT_EQ(Contents(scratch_ / "run/trace.pb"), trace);
}

TEST_F(Resume, MakesAgainWhatIsCutOffOrDamaged) {
  EXPECT_THAT(Run("base", 25, {.out = "", .checkpoint_every = 0}), HasSubstr("stopped"));
  std::mt19937 random(1);
  for (const char* name : {"trace.pb", "journals/organic.pb", "journals/arm-1-replicate-0.pb",
                           "journals/arm-0-replicate-1.pb"}) {
    for (const bool cut : {true, false}) {
      fs::remove_all(scratch_ / "run");
      fs::copy(scratch_ / "base", scratch_ / "run", fs::copy_options::recursive);
      std::string bytes = Contents(scratch_ / "run/" + name);
      const size_t place = bytes.size() - 1 - random() % (bytes.size() / 2);
      bytes[place] ^= 4;
      scratch_.Write(std::string("run/") + name, cut ? bytes.substr(0, place) : bytes);
      ExpectToEndAsFresh("run");
    }
  }
}

TEST_F(Resume, SampledDistancesGoOnFromTheirCheckpoints) {
  WriteLog(RandomEvents(2, 1500, 6000));
  scenario_ += "distance_sources: '40' link_lifetime: '700s'";
  ExpectToSurviveStops();
  EXPECT_GT(std::stod(ReadCsv(scratch_ / "run/trace.csv").back().at("reciprocal_distance_se")), 0);
}

TEST_F(Resume, KeepsNoRowOfAnotherBuildAndLosesNoneUntilItHasFinished) {
  ASSERT_EQ(Run("run"), "");
  PretendAnotherBuild("run");
  const std::string old_trace = Contents(scratch_ / "run/trace.pb");
  EXPECT_THAT(Run("run", 5), HasSubstr("The old run is kept in"));
  EXPECT_EQ(kept_, 0);
  EXPECT_EQ(Contents(scratch_ / "run/.replaced/1/trace.pb"), old_trace);
  ExpectToEndAsFresh("run");
  EXPECT_EQ(kept_, 5);
}

TEST_F(Resume, MakesAgainAJournalOfAnotherReplicate) {
  ASSERT_EQ(Run("run"), "");
  scratch_.Write("run/journals/arm-1-replicate-0.pb",
                 Contents(scratch_ / "run/journals/arm-1-replicate-1.pb"));
  ExpectToEndAsFresh("run");
}

TEST_F(Resume, NamesADamagedCheckpoint) {
  Run("run", 14);
  const std::string name = "run/checkpoints/arm-1-replicate-0.pb";
  const std::string whole = Contents(scratch_ / name);
  for (size_t place = 0; place < whole.size(); place += 97) {
    std::string damaged = whole;
    damaged[place] ^= 1;
    scratch_.Write(name, place % 2 == 0 ? damaged : whole.substr(0, place));
    ASSERT_THAT(Run("run"), HasSubstr(name + " is damaged"));
  }

  fs::remove(scratch_ / name);
  ExpectToEndAsFresh("run");
}

TEST_F(Resume, ReportsOnWhatAnUnfinishedRunHas) {
  const auto report = [&] { return RebuildReport({{scratch_ / "run"}, std::nullopt, {}, {}}); };
  Run("run", 1);
  EXPECT_THAT(std::string(report().status().message()), HasSubstr("no step after the warm-up"));
  Run("run", 12);
  EXPECT_EQ(report()->summaries[0].header.unfinished(),
            "2 of 2 arms, 1 of 2 replicates and 3 of 8 steps");
  Run("run", 18);
  const Summary part = report()->summaries[0];
  EXPECT_EQ(part.header.unfinished(), "2 of 2 arms, 1 of 2 replicates and 8 of 8 steps");
  EXPECT_THAT(Contents(scratch_ / "run/report.html"), HasSubstr("The run is unfinished"));
  ASSERT_EQ(Run("run"), "");
  const Row last =
      Where(Where(ReadCsv(scratch_ / "run/trace.csv"), "arm", "jaccard"), "replicate", "0").back();
  EXPECT_EQ(part.arms[1].effects[1].value, std::stod(last.at("links")));
}

TEST_F(Resume, ASweepThatIsHalfExtendedShowsOnlyItsNewStudies) {
  scenario_ += "sweep: 'seed=1,2'";
  WriteLog(Before(550));
  ASSERT_EQ(Run("run"), "");
  WriteLog(events_);
  Run("run", 20);
  const Results results = RebuildReport({{scratch_ / "run"}, std::nullopt, {}, {}}).value();
  ASSERT_EQ(results.summaries.size(), 1);
  EXPECT_EQ(results.summaries[0].unbegun_studies, 1);
  ExpectToEndAsFresh("run");
}

class Shards : public Resume {
 protected:
  std::string RunShard(const std::string& name, uint32_t index, uint32_t count, int rows = 0) {
    StudyOptions options;
    options.shard.emplace().set_index(index);
    options.shard->set_count(count);
    return Run(name, rows, options);
  }

  std::string Join(const std::vector<std::string>& names) const {
    MergeOptions options = {{}, scratch_ / "merged", /*overwrite=*/true};
    for (const std::string& name : names) options.shards.emplace_back(scratch_ / name);
    return std::string(Merge(options).status().message());
  }
};

TEST_F(Shards, MergeIntoTheUnshardedRun) {
  scenario_ += "sweep: 'link_lifetime=150s,forever' keep_lists: true";
  ASSERT_EQ(Run("fresh"), "");
  for (const uint32_t count : {1, 3, 9}) {
    std::vector<std::string> names;
    for (uint32_t index = count; index-- > 0;) {
      ASSERT_EQ(RunShard(names.emplace_back(absl::StrCat(index, "-", count)), index, count), "");
    }
    ASSERT_EQ(Join(names), "");
    EXPECT_EQ(Hashes("merged"), Hashes("fresh"));
    EXPECT_EQ(Contents(scratch_ / "merged/report.html"), Contents(scratch_ / "fresh/report.html"));
  }
}

TEST_F(Shards, MergeSaysThatTheyRanOnDifferentProcessors) {
  const auto targets = hwy::SupportedAndGeneratedTargets();
  if (targets.size() < 2) GTEST_SKIP() << "this processor has one instruction set";
  RunShard("a", 0, 2);
  hwy::SetSupportedTargetsForTest(targets[1]);
  RunShard("b", 1, 2);
  hwy::SetSupportedTargetsForTest(0);
  ASSERT_EQ(Join({"a", "b"}), "");
  EXPECT_THAT(Contents(scratch_ / "merged/report.html"),
              HasSubstr("Parts ran on different kinds of processor"));
}

TEST_F(Shards, MergeNamesWhatIsMissingRepeatedOrMismatched) {
  RunShard("a", 0, 3);
  RunShard("again", 0, 3);
  RunShard("b", 1, 3, 2);
  RunShard("half", 1, 2);
  Run("whole");
  EXPECT_THAT(Join({"a"}), HasSubstr("shards 1/3 and 2/3 are missing"));
  EXPECT_THAT(Join({"a", "again"}), HasSubstr("shard 0/3 is repeated"));
  EXPECT_THAT(Join({"a", "b"}), HasSubstr("unfinished: " + scratch_ / "b"));
  EXPECT_THAT(Join({"a", "half"}), HasSubstr("one of 2 shards"));
  EXPECT_THAT(Join({"a", "whole"}), HasSubstr("a whole run"));
  EXPECT_THAT(RunShard("a", 1, 3), HasSubstr("it is --shard 0/3"));
  fs::resize_file(scratch_ / "again/journals/arm-0-replicate-0.pb", 9);
  EXPECT_THAT(Join({"again"}), HasSubstr("damaged"));
  RunShard("rebuilt", 2, 3);
  PretendAnotherBuild("rebuilt");
  EXPECT_THAT(Join({"a", "rebuilt"}), HasSubstr("from the build another"));
  WriteLog(Before(990));
  RunShard("shorter", 2, 3);
  EXPECT_THAT(Join({"a", "shorter"}), HasSubstr("other events"));
  scenario_ += "top_k: 4";
  RunShard("other", 2, 3);
  EXPECT_THAT(Join({"a", "other"}), HasSubstr("top_k: 4, not 10"));
  EXPECT_FALSE(fs::exists(scratch_ / "merged"));
}

}  // namespace
}  // namespace linkloop
