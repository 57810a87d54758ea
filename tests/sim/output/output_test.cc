#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "sim/output/csv_writer.h"
#include "sim/output/export.h"
#include "sim/output/message_file.h"
#include "sim/output/summary.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::HasSubstr;

// Two arms and three steps. The control's clustering differs widely between replicates, and the
// other arm's is above it by `effects` at the last step and by 0.1 at the one before.
Trace TraceWith(const std::vector<double>& effects) {
  Trace trace;
  trace.header.set_steps(3);
  trace.header.mutable_scenario()->set_replicates(effects.size());
  for (uint32_t arm = 0; arm < 2; ++arm) {
    trace.header.mutable_scenario()->add_arm()->set_name(arm == 0 ? "control" : "other");
    for (uint32_t replicate = 0; replicate < effects.size(); ++replicate) {
      for (const double effect : {0.0, 0.1, effects[replicate]}) {
        proto::Record& record = trace.records.emplace_back();
        record.set_arm(arm);
        record.mutable_measures()->set_clustering(10 * replicate + arm * effect);
        record.mutable_measures()->set_accepted(uint64_t{arm} * replicate);
      }
    }
  }
  return trace;
}

Row SummaryRow(const Trace& trace, const std::string& metric) {
  const Scratch scratch;
  Require(WriteSummaryCsv(Summarise(trace), scratch / "summary.csv"));
  for (const Row& row : ReadCsv(scratch / "summary.csv")) {
    if (row.at("metric") == metric) return row;
  }
  return {};
}

TEST(Summary, GivesThePairedInterval) {
  const Row row = SummaryRow(TraceWith({1, 2, 3}), "clustering");
  EXPECT_EQ(row.at("arm"), "other");
  EXPECT_EQ(row.at("control"), "10.0");
  EXPECT_EQ(row.at("value"), "12.0");
  EXPECT_EQ(row.at("effect"), "2.0");
  // t(0.975, 2) = 4.302653, and the standard error is 1 / sqrt(3).
  EXPECT_NEAR(std::stod(row.at("ci_low")), 2 - 2.484138, 1e-6);
  EXPECT_NEAR(std::stod(row.at("ci_high")), 2 + 2.484138, 1e-6);
  EXPECT_NEAR(std::stod(row.at("mean_effect")), 1.05, 1e-12);
  EXPECT_EQ(row.at("links_added"), "3.0");
}

TEST(Summary, LeavesEmptyWhatIsUndefined) {
  EXPECT_EQ(SummaryRow(TraceWith({1}), "clustering").at("ci_low"), "");
  Trace trace = TraceWith({1, 2});
  trace.records[2].mutable_measures()->clear_clustering();
  EXPECT_EQ(SummaryRow(trace, "clustering").at("effect"), "");
  EXPECT_EQ(SummaryRow(trace, "clustering").at("value"), "6.5");
}

TEST(Summary, LeavesOutAStepInWhichLinksLapseAfterTheLogHasEnded) {
  const Scratch scratch;
  std::vector<TestEvent> events = RandomEvents(1, 50, 900);
  events.push_back({"u0", "u1", 1000});
  const std::vector<Row> trace = Simulate(scratch, "run", events,
                                          "warmup: '100s' step: '100s' link_lifetime: '100s' "
                                          "replicates: 1 arm { predictor: 'random' }");
  EXPECT_EQ(trace[10].at("links"), "1");
  const Row links = ReadCsv(scratch / "run/summary.csv").at(1);
  EXPECT_EQ(links.at("control"), trace[9].at("links") + ".0");
}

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
  absl::StatusOr<MessageWriter> writer = MessageWriter::Create(scratch / "run/trace.pb");
  writer->Write(header);
  Require(writer->Flush());
  EXPECT_THAT(std::string(Export(options).status().message()), HasSubstr("upgrade linkloop"));
}

// The fixture is a run stored in format 1, with the tables that were exported from it then.
TEST(Export, OpensARunOfFormatOne) {
  const Scratch scratch;
  const std::string run = LINKLOOP_SOURCE_DIR "/tests/fixtures/format-1/";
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
}

}  // namespace
}  // namespace linkloop
