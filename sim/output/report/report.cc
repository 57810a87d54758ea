#include "sim/output/report/report.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_replace.h"
#include "core/status.h"
#include "google/protobuf/util/json_util.h"
#include "sim/output/figures.h"
#include "sim/output/output_file.h"
#include "sim/output/report/findings.h"
#include "sim/output/report/robustness.h"
#include "sim/output/report/section.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace_reader.h"
#include "sim/places.h"
#include "sim/scenario/plan.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {

// page/page.html with its style, scripts and charting library, which the build puts together.
extern const char* const kReportPage;

namespace {

namespace fs = std::filesystem;

struct NamedRun {
  RunFolder folder;
  std::string name;
};

// Only the part of each path that tells the runs apart, since a report is passed around.
void NameByPath(std::vector<NamedRun>& runs) {
  fs::path common = fs::canonical(runs.front().folder.root()).parent_path();
  for (const NamedRun& run : runs) {
    const fs::path parent = fs::canonical(run.folder.root()).parent_path();
    while (*parent.lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  for (NamedRun& run : runs) run.name = fs::relative(run.folder.root(), common);
}

// A study goes by its own name and another run by its folder's, unless that is ambiguous.
absl::StatusOr<std::vector<NamedRun>> FindRuns(const ReportOptions& options,
                                               std::vector<fs::path>& inputs, size_t& unbegun) {
  std::vector<NamedRun> runs;
  for (const fs::path& path : options.runs) {
    const std::vector<RunFolder> folders = RunFolder(path).BegunStudies();
    unbegun += std::max(RunFolder(path).Studies().size(), folders.size()) - folders.size();
    for (const RunFolder& folder : folders) {
      LINKLOOP_ASSIGN(const proto::Header header, ReadHeader(folder.trace()));
      const auto same = [&](const NamedRun& run) {
        return SameFile(run.folder.root(), folder.root());
      };
      if (std::ranges::any_of(runs, same))
        return Invalid(folder.root().string(), " is named twice");
      runs.push_back({folder, header.has_study()
                                  ? header.study()
                                  : fs::canonical(folder.root()).filename().string()});
      std::ranges::copy(FilesOf(header.scenario()), std::back_inserter(inputs));
    }
  }
  const auto shared = [&](const NamedRun& run) {
    return std::ranges::count(runs, run.name, &NamedRun::name) > 1;
  };
  if (std::ranges::any_of(runs, shared)) NameByPath(runs);
  return runs;
}

// A flaw that all the runs have is stated once. Any other is stated with its run's name.
void AddFlaws(Results& results) {
  for (const Summary& summary : results.summaries) {
    for (const std::string& flaw : summary.flaws) {
      const auto has_it = [&](const Summary& one) {
        return absl::c_linear_search(one.flaws, flaw);
      };
      if (!std::ranges::all_of(results.summaries, has_it)) {
        results.report.add_flaw(absl::StrCat(Printable(summary.name), ": ", flaw));
      } else if (&summary == &results.summaries.front()) {
        results.report.add_flaw(flaw);
      }
    }
  }
}

}  // namespace

absl::Status WriteReport(Results& results) {
  results.report.set_program_version(LINKLOOP_VERSION);
  AddFlaws(results);
  AddFindings(results.report);
  AddRobustness(results.report);
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(results.report, &json).ok()) {
    return Invalid("the report is too large to write; report on fewer runs at once");
  }
  // Without a "<", nothing in the data can end its script element.
  absl::StrReplaceAll({{"<", "\\u003c"}}, &json);
  return WriteFile(results.page, absl::StrReplaceAll(kReportPage, {{"{{report}}", json}}));
}

absl::StatusOr<Results> RebuildReport(const ReportOptions& options) {
  if (options.out.empty() && options.runs.size() != 1) {
    return Invalid("a report on several runs needs a file of its own; name one with --out");
  }
  std::vector<fs::path> inputs;
  size_t unbegun = 0;
  LINKLOOP_ASSIGN(const std::vector<NamedRun> runs, FindRuns(options, inputs, unbegun));
  Results results;
  const fs::path own = RunFolder(options.runs.front()).report();
  results.page = options.out.empty() ? own : options.out;
  if (options.runs.size() > 1 || !SameFile(results.page, own)) {
    LINKLOOP_TRY(RunFolder::CheckDestination(results.page, inputs));
  }
  if (!options.summary.empty()) {
    LINKLOOP_TRY(RunFolder::CheckDestination(options.summary, inputs));
    if (SameFile(options.summary, results.page)) {
      return Invalid(options.summary.string(), " is named twice; give the summary its own file");
    }
  }

  for (const auto& [folder, name] : runs) {
    LINKLOOP_ASSIGN(const Trace trace, ReadTrace(folder.trace()));
    const proto::Scenario& scenario = trace.header().scenario();
    const absl::StatusOr<uint32_t> baseline =
        FindArm(scenario, options.baseline.value_or(scenario.baseline()));
    LINKLOOP_TRY(At(folder.root().string() + ": ", baseline.status()));
    Summary& summary = results.summaries.emplace_back(Summarise(trace, *baseline));
    if (runs.size() > 1) summary.name = name;
    summary.unbegun_studies = unbegun;
    LINKLOOP_ASSIGN(const Standings standings, ReadStandings(folder, trace.header(), summary.step));
    *results.report.add_run() = SectionFor(trace, summary, standings);
  }
  LINKLOOP_TRY(WriteReport(results));
  if (!options.summary.empty()) LINKLOOP_TRY(WriteSummaryCsv(results.summaries, options.summary));
  return results;
}

}  // namespace linkloop
