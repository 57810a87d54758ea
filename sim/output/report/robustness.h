#ifndef LINKLOOP_SIM_OUTPUT_REPORT_ROBUSTNESS_H_
#define LINKLOOP_SIM_OUTPUT_REPORT_ROBUSTNESS_H_

#include "proto/report.pb.h"

namespace linkloop {

// Says which findings keep their sign: across the report's runs for arms of one name, and within a
// run across arms that differ only in their model of acceptance. The effects must have verdicts.
void AddRobustness(proto::report::Report& report);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_REPORT_ROBUSTNESS_H_
