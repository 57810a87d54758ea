// What the commands print.

#ifndef LINKLOOP_TOOLS_CLI_TEXT_H_
#define LINKLOOP_TOOLS_CLI_TEXT_H_

#include <string>

#include "proto/trace.pb.h"
#include "sim/evaluate/evaluate.h"
#include "sim/input/profile.h"
#include "sim/output/report/report.h"

namespace linkloop {

std::string DescribeInput(const proto::Input& input, const proto::InputSummary& summary);
std::string DescribeStream(const proto::InputSummary& summary);
std::string DescribeProfile(const LogProfile& profile);

// The clock, arms and acceptance of a run that is about to start, and how many rows a
// resumed one keeps.
std::string DescribeRun(const proto::Header& header, std::optional<uint64_t> kept);

// One run's effects, or what holds across several.
std::string DescribeResults(const Results& results);

std::string DescribeScores(const ScoreTable& scores);

// The predictors, and the columns of a trace and of an evaluation.
std::string DescribeCatalogue();

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_TEXT_H_
