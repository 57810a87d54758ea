#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "sim/output/csv_writer.h"
#include "sim/output/export.h"
#include "sim/output/message_file.h"
#include "sim/output/report/report.h"
#include "sim/output/trace_reader.h"
#include "sim/run/study.h"
#include "sim/scenario/scenario_file.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

TEST(CsvWriter, KeepsTextAsText) {
  const Scratch scratch;
  absl::StatusOr<CsvWriter> csv = CsvWriter::Create(scratch / "out.csv", "id");
  for (const char* text :
       {"007", "@jo_1", "-12", "=1+1", "'=1+1", "@SUM(A1)", "-a", "+a", "a,\"b\"", "x;=y"}) {
    csv->Text(text).EndRow();
  }
  Require(csv->Close());
  EXPECT_EQ(Contents(scratch / "out.csv"),
            "id\n007\n@jo_1\n-12\n'=1+1\n''=1+1\n'@SUM(A1)\n'-a\n'+a\n\"a,\"\"b\"\"\"\n\"x;=y\"\n");
}

TEST(CsvWriter, WritesTimesAsFormatTimeDoes) {
  const Scratch scratch;
  absl::StatusOr<CsvWriter> csv = CsvWriter::Create(scratch / "out.csv");
  std::string expected;
  for (Time time = -3 * kDay; time < 3 * kDay; time += 1234'500'000) {
    csv->Instant(time).EndRow();
    expected += FormatTime(time) + "\n";
  }
  Require(csv->Close());
  EXPECT_EQ(Contents(scratch / "out.csv"), expected);
}

TEST(OutputFile, ReportsAFullDisk) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  EXPECT_THAT(std::string(WriteFile("/dev/full", "x").message()), HasSubstr("No space left"));
}

TEST(Export, RefusesAJournalThatIsCutShortAndANewerFormat) {
  const Scratch scratch;
  Simulate(scratch, "run", RandomEvents(1, 20, 100), "replicates: 1");
  ExportOptions options;
  options.run = scratch / "run";
  options.arm = "random";
  options.graph = scratch / "graph.csv";
  const std::string name = "run/journals/arm-3-replicate-0.pb";
  const std::string journal = Contents(scratch / name);
  for (size_t size = 0; size < journal.size(); size += 7) {
    scratch.Write(name, journal.substr(0, size));
    ASSERT_THAT(std::string(Export(options).status().message()), HasSubstr("did not finish"));
  }
  EXPECT_FALSE(std::filesystem::exists(options.graph));

  proto::Header header;
  header.set_format_version(kFormatVersion + 1);
  std::filesystem::remove(scratch / "run/trace.pb");
  OutputFile file = OutputFile::Create(scratch / "run/trace.pb").value();
  WriteMessage(header, file);
  Require(file.Close());
  EXPECT_THAT(std::string(Export(options).status().message()), HasSubstr("upgrade linkloop"));
}

// Each fixture is a stored run, with the tables that were exported from it then.
TEST(Export, OpensARunOfEachFormat) {
  for (uint32_t version = 1; version <= kFormatVersion; ++version) {
    const Scratch scratch;
    const std::string run =
        absl::StrCat(LINKLOOP_SOURCE_DIR "/tests/fixtures/format-", version, "/");
    Require(Export({run, "adamic-adar", 1, 3, scratch / "graph.csv", scratch / "communities.csv",
                    scratch / "lists.csv"})
                .status());
    for (const char* name : {"graph.csv", "communities.csv", "lists.csv"}) {
      EXPECT_EQ(Contents(scratch / name), Contents(run + name));
    }
    Require(WriteTraceCsv(ReadTrace(run + "trace.pb").value(), scratch / "trace.csv"));
    const std::vector<Row> stored = ReadCsv(run + "trace.csv");
    const std::vector<Row> derived = ReadCsv(scratch / "trace.csv");
    ASSERT_EQ(derived.size(), stored.size());
    for (size_t i = 0; i < stored.size(); ++i)
      EXPECT_TRUE(std::ranges::includes(derived[i], stored[i]));
    const Results results =
        RebuildReport({{run}, std::nullopt, scratch / "report.html", {}}).value();
    EXPECT_GT(results.report.run(0).arm(1).gainer_size(), 0);
    EXPECT_TRUE(ReadScenario(run + "scenario.txtpb").ok());
  }
}

TEST(Study, ResumesAStoredRunOfEachFormatThatHasCheckpoints) {
  for (uint32_t version = kFirstSealedFormat; version <= kFormatVersion; ++version) {
    const Scratch scratch;
    std::filesystem::copy(absl::StrCat(LINKLOOP_SOURCE_DIR "/tests/fixtures/format-", version),
                          scratch / "run", std::filesystem::copy_options::recursive);
    const proto::Scenario scenario = ReadScenario(scratch / "run/scenario.txtpb").value();
    Require(RunStudy(scenario, {.out = scratch / "run", .resume = true}).status());
    Require(RunStudy(scenario, {.out = scratch / "fresh"}).status());
    EXPECT_EQ(Contents(scratch / "run/trace.csv"), Contents(scratch / "fresh/trace.csv"));
  }
}

TEST(Study, PageRankKeepsItsMeaningInAScenarioThatFormat3Stored) {
  const Scratch scratch;
  const std::string stored =
      absl::StrReplaceAll(Contents(LINKLOOP_SOURCE_DIR "/tests/fixtures/format-3/scenario.txtpb"),
                          {{"adamic-adar:candidate_side=in:user_side=und",
                            "pagerank:method=auto:restart=0.4:tolerance=0.004"}});
  const auto predictor_in = [&](const std::string& text) {
    return ReadScenario(scratch.Write("scenario.txtpb", text)).value().arm(1).predictor();
  };
  EXPECT_THAT(predictor_in(stored), HasSubstr("dead_ends=anyone"));
  const std::string own = stored.substr(stored.find("input {"));
  EXPECT_THAT(predictor_in(own), testing::Not(HasSubstr("dead_ends")));
  EXPECT_THAT(predictor_in(FormatScenario(ReadScenario(scratch / "scenario.txtpb").value())),
              testing::Not(HasSubstr("dead_ends")));
}

TEST(Report, RefusesOrSurvivesEveryDamagedByte) {
  const Scratch scratch;
  std::filesystem::copy(LINKLOOP_SOURCE_DIR "/tests/fixtures/format-2", scratch / "run",
                        std::filesystem::copy_options::recursive);
  int refused = 0;
  for (const char* name :
       {"run/trace.pb", "run/journals/organic.pb", "run/journals/arm-1-replicate-0.pb"}) {
    const std::string whole = Contents(scratch / name);
    for (size_t place = 0; place < std::min<size_t>(whole.size(), 600); place += 7) {
      std::string damaged = whole;
      damaged[place] = 0x7f;
      scratch.Write(name, damaged);
      refused += RebuildReport({{scratch / "run"}, std::nullopt, {}, {}}).ok() ? 0 : 1;
    }
    scratch.Write(name, whole);
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace linkloop
