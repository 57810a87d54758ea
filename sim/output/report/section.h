#ifndef LINKLOOP_SIM_OUTPUT_REPORT_SECTION_H_
#define LINKLOOP_SIM_OUTPUT_REPORT_SECTION_H_

#include "proto/report.pb.h"
#include "sim/output/standings.h"
#include "sim/output/summary.h"
#include "sim/output/trace.h"

namespace linkloop {

// What the report shows of one run. It has no findings yet, and its p-values are not adjusted.
proto::report::Run SectionFor(const Trace& trace, const Summary& summary,
                              const Standings& standings);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_REPORT_SECTION_H_
