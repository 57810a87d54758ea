// What the commands print.

#ifndef LINKLOOP_TOOLS_CLI_TEXT_H_
#define LINKLOOP_TOOLS_CLI_TEXT_H_

#include <string>

#include "proto/trace.pb.h"
#include "sim/input/profile.h"
#include "sim/output/summary.h"

namespace linkloop {

std::string DescribeInput(const std::string& path, const proto::InputSummary& input);
std::string DescribeProfile(const LogProfile& profile);

// The clock, arms and acceptance of a run that is about to start.
std::string DescribeRun(const proto::Header& header);
std::string DescribeEffects(const Summary& summary);

// The predictors and the trace columns.
std::string DescribeCatalogue();

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_TEXT_H_
