// Effects and their intervals, and what the report claims of them.

#include "sim/output/summary.h"

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "sim/output/report/findings.h"
#include "sim/output/report/robustness.h"
#include "sim/output/report/section.h"
#include "sim/output/trace_reader.h"
#include "tests/support/files.h"

namespace linkloop {
namespace {

using ::testing::ElementsAre;
using Effects = std::vector<double>;  // By replicate.

proto::Header HeaderFor(size_t arms, size_t replicates, uint32_t steps) {
  proto::Header header;
  header.set_steps(steps);
  header.mutable_input()->set_events(1000);
  header.mutable_input()->set_last_time(kDay);
  header.mutable_scenario()->set_replicates(replicates);
  for (size_t arm = 0; arm < arms; ++arm) {
    header.mutable_scenario()->add_arm()->set_name(arm == 0 ? "control" : absl::StrCat("arm", arm));
  }
  return header;
}

proto::Record RecordAt(uint32_t arm, uint32_t replicate, uint32_t step) {
  proto::Record record;
  record.set_arm(arm);
  record.set_replicate(replicate);
  record.set_step(step);
  record.mutable_measures()->set_accepted(uint64_t{arm} * replicate);
  return record;
}

// Three steps. The control's measure differs widely between replicates, and each other arm's is
// above it by its `effects` at the last step and by 0.1 at the one before.
Trace TraceWith(std::vector<Effects> effects,
                void (proto::Measures::*set)(double) = &proto::Measures::set_clustering) {
  effects.insert(effects.begin(), Effects(effects.front().size()));
  Trace trace(HeaderFor(effects.size(), effects.front().size(), 3));
  for (uint32_t arm = 0; arm < trace.arms(); ++arm) {
    for (uint32_t replicate = 0; replicate < trace.replicates(); ++replicate) {
      uint32_t step = 0;
      for (const double effect : {0.0, arm > 0 ? 0.1 : 0, effects[arm][replicate]}) {
        proto::Record record = RecordAt(arm, replicate, step++);
        if (!std::isnan(effect)) (record.mutable_measures()->*set)(10 * replicate + effect);
        trace.Add(record);
      }
    }
  }
  return trace;
}

Row SummaryRow(const Trace& trace, uint32_t baseline = 0) {
  const Scratch scratch;
  Require(WriteSummaryCsv(std::vector{Summarise(trace, baseline)}, scratch / "summary.csv"));
  return Where(ReadCsv(scratch / "summary.csv"), "metric", "clustering").back();
}

proto::report::Report ReportOn(const std::vector<Trace>& traces, uint32_t baseline = 0) {
  proto::report::Report report;
  for (const Trace& trace : traces) {
    Summary summary = Summarise(trace, baseline);
    summary.name = absl::StrCat("run", report.run_size());
    *report.add_run() = SectionFor(trace, summary, {1, {}, std::vector<Standing>(trace.arms())});
  }
  AddFindings(report);
  AddRobustness(report);
  return report;
}

std::string FindingOn(const Trace& trace, uint32_t baseline = 0) {
  const proto::report::Comparison comparison = ReportOn({trace}, baseline).run(0).comparison(0);
  return comparison.finding().empty() ? "" : WithQuotes(comparison.finding(0).text());
}

TEST(Summary, GivesThePairedInterval) {
  const Row row = SummaryRow(TraceWith({{1, 2, 3}}));
  EXPECT_EQ(row.at("arm"), "arm1");
  EXPECT_EQ(row.at("control"), "10.0");
  EXPECT_EQ(row.at("value"), "12.0");
  EXPECT_EQ(row.at("effect"), "2.0");
  // t(0.975, 2) = 4.302653, and the standard error is 1 / sqrt(3).
  EXPECT_NEAR(std::stod(row.at("ci_low")), 2 - 2.484138, 1e-6);
  EXPECT_NEAR(std::stod(row.at("ci_high")), 2 + 2.484138, 1e-6);
  EXPECT_NEAR(std::stod(row.at("mean_effect")), 1.05, 1e-12);
  EXPECT_EQ(row.at("links_added"), "3.0");
}

TEST(Summary, TakesAnyArmAsTheBaseline) {
  const Trace trace = TraceWith({{1, 2, 3}, {5, 6, 7}});
  const Row row = SummaryRow(trace, 1);
  EXPECT_EQ(row.at("baseline"), "arm1");
  EXPECT_EQ(row.at("control"), "12.0");
  EXPECT_EQ(row.at("ci_low"), "4.0");
  EXPECT_NEAR(
      Summarise(trace, 1).arms[2].effects[trace.ColumnOf("clustering")].per_thousand.value_or(0),
      1000 * (6.0 / 6 - 2.0 / 3), 1e-9);
}

TEST(Summary, LeavesEmptyWhatIsUndefined) {
  EXPECT_EQ(SummaryRow(TraceWith({{1}})).at("ci_low"), "");
  const Row row = SummaryRow(TraceWith({{std::nan(""), 1}, {1, 2}}), 1);
  EXPECT_EQ(row.at("effect"), "");
  EXPECT_EQ(row.at("value"), "6.5");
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

// In one round, each of the 40 users of a ring takes each of 5 entries with probability 0.3. So the
// true effect on the links is 60. Each five replicates of a long run make one interval.
TEST(Summary, IntervalsCoverAKnownEffectNineteenTimesInTwenty) {
  constexpr uint32_t kStudies = 400;
  const Scratch scratch;
  std::vector<TestEvent> events = {{"0", "1", 10}};
  for (int user = 0; user < 40; ++user)
    events.push_back({absl::StrCat(user), absl::StrCat((user + 1) % 40), 0});
  const std::vector<Row> rows =
      Simulate(scratch, "run", events,
               absl::StrCat("warmup: '10s' step: '10s' top_k: 5 accept: 0.3 acceptance: uniform "
                            "arm { predictor: 'random' } replicates: ",
                            5 * kStudies));
  std::vector<Trace> studies(kStudies, Trace(HeaderFor(2, 5, 2)));
  for (const Row& row : rows) {
    const int replicate = std::stoi(row.at("replicate"));
    proto::Record record =
        RecordAt(row.at("arm") == "control" ? 0 : 1, replicate % 5, std::stoi(row.at("step")));
    record.mutable_measures()->set_links(std::stoi(row.at("links")));
    studies[replicate / 5].Add(record);
  }
  double covered = 0;
  for (const Trace& study : studies) {
    const Estimate effect =
        Summarise(study, 0).arms[1].effects[study.ColumnOf("links")].effect.value_or(Estimate());
    covered += std::abs(effect.mean - 60) <= effect.margin.value_or(0) ? 1 : 0;
  }
  EXPECT_NEAR(covered / kStudies, 0.95, 0.03);
}

TEST(Holm, StepsDownAndNeverFalls) {
  EXPECT_THAT(AdjustByHolm(std::vector{0.04, 0.01, 0.03, 0.005, 0.6}),
              testing::Pointwise(testing::DoubleNear(1e-12), {0.09, 0.04, 0.09, 0.025, 0.6}));
}

TEST(Findings, ClaimOnlyWhatSurvivesTheCorrection) {
  // With t = 5.196 on 2 degrees of freedom, p is 0.0351.
  const Effects marginal = {2, 3, 4};
  EXPECT_NEAR(ReportOn({TraceWith({marginal})}).run(0).comparison(0).row(0).effect(0).p(), 0.0351,
              1e-4);
  EXPECT_EQ(FindingOn(TraceWith({marginal})),
            R"(The control ends at 10.0. "arm1" raises it by 3.0 (30%).)");
  EXPECT_EQ(
      FindingOn(TraceWith({marginal, {-1, 0, 1}, {-2, -2.01, -1.99}})),
      R"(The control ends at 10.0. "arm3" lowers it by 2.0 (20%). No difference is supported for "arm1" and "arm2".)");
  EXPECT_EQ(FindingOn(TraceWith({{3}})), "");
  EXPECT_THAT(FindingOn(TraceWith({{3, 3}})), testing::HasSubstr("No difference is supported"));
}

TEST(Findings, LeaveOutWhatMayBeAnArtefact) {
  EXPECT_THAT(
      FindingOn(TraceWith({{0.003, 0.00301, 0.00299}}, &proto::Measures::set_modularity)),
      testing::EndsWith(
          R"(10.0. For "arm1" the difference is under 0.004, which could be the tracker's error.)"));
  EXPECT_EQ(FindingOn(TraceWith({{1, 1.01, 0.99}}, &proto::Measures::set_mean_distance)), "");
}

TEST(Findings, SayWhatRemainsOfTheBaselinesEffect) {
  EXPECT_EQ(
      FindingOn(TraceWith({{4, 4.01, 3.99}, {3, 3, 3}, {-1, -1, -1}, {-0.1, 0, 0.1}, {8, 8, 8}}),
                1),
      R"("arm1" raises it by 4.0 against the control, to 14.0. From there, "arm5" raises it by )"
      R"(4.0 (to 2.0 times that effect); "arm3" lowers it by 5.0 (to an effect of the other )"
      R"(sign), "arm4" by 4.0 (to an effect that cannot be told from none) and "arm2" by 1.0 )"
      R"((to 75% of that effect).)");
}

TEST(Findings, FollowAnArmThatStopsAndDoNotCompareRatesOverOtherSteps) {
  const Scratch scratch;
  std::vector<TestEvent> events = RandomEvents(1, 200, 3000);
  for (TestEvent& event : events) event.second *= 60;
  Simulate(scratch, "run", events, R"pb(
    warmup: "100m"
    step: "100m"
    accept: 0.3
    baseline: "on"
    arm { name: "on" predictor: "popularity" }
    arm {
      name: "off"
      predictor: "popularity"
      window { from: "300m" state: off }
    })pb");
  const std::vector<Row> summary = Where(ReadCsv(scratch / "run/summary.csv"), "arm", "off");
  EXPECT_NE(Where(summary, "metric", "hit_rate").at(0).at("value"), "");
  EXPECT_EQ(Where(summary, "metric", "hit_rate").at(0).at("effect"), "");
  const Trace trace = ReadTrace(scratch / "run/trace.pb").value();
  const auto effect = [&](uint32_t step) {
    return Estimator(trace)
        .Difference(2, 0, step, trace.ColumnOf("in_degree_gini"))
        .value_or(Estimate())
        .mean;
  };
  EXPECT_THAT(
      FindingOn(trace, 1),
      testing::EndsWith(absl::StrCat(
          "When \"off\" stopped, after step 3, it had raised it by ", Size(effect(3), 2),
          "; it ends with ", std::lround(100 * effect(9) / effect(3)), "% of that effect.")));
}

TEST(Findings, SayWhichKeepTheirSignAcrossStudies) {
  const Effects up = {1, 1.01, 0.99};
  const Effects down = {-2, -2.01, -1.99};
  const Effects none = {-1, 0, 1};
  const proto::report::Robustness table =
      ReportOn({TraceWith({up, up, down, none}), TraceWith({up, down, none, none})}).robustness(0);
  std::vector<std::string> verdicts;
  for (const auto& row : table.row()) verdicts.push_back(row.verdict());
  EXPECT_THAT(verdicts,
              ElementsAre("higher in all 2", "changes sign", "lower in 1 of 2", "not supported"));
  EXPECT_EQ(table.finding(0).text(), "In every case it raises clustering (+1.0).");
  EXPECT_THAT(WithQuotes(table.finding(1).text()),
              testing::HasSubstr(R"(higher under "run0"; lower under "run1")"));
  EXPECT_EQ(WithQuotes(ReportOn({TraceWith({up}), TraceWith({{-5}}), TraceWith({up})})
                           .robustness(0)
                           .finding(0)
                           .text()),
            R"(It is not tested under "run1". In every other case it raises clustering (+1.0).)");
}

}  // namespace
}  // namespace linkloop
