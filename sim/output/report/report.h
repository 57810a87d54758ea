// report.html, for one run or for several side by side.

#ifndef LINKLOOP_SIM_OUTPUT_REPORT_REPORT_H_
#define LINKLOOP_SIM_OUTPUT_REPORT_REPORT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/report.pb.h"
#include "sim/output/summary.h"

namespace linkloop {

struct Results {
  std::vector<Summary> summaries;  // By run.
  proto::report::Report report;
  std::filesystem::path page;
};

// Judges the effects of the runs that the results have, and writes them to their page.
absl::Status WriteReport(Results& results);

struct ReportOptions {
  std::vector<std::filesystem::path> runs;  // A folder of studies stands for them all.
  std::optional<std::string> baseline;      // By default each run's own.
  std::filesystem::path out;                // By default the report of the one folder.
  std::filesystem::path summary;            // Where to write the effects as CSV, if anywhere.
};

// From stored runs.
absl::StatusOr<Results> RebuildReport(const ReportOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_REPORT_REPORT_H_
