#ifndef LINKLOOP_SIM_OUTPUT_REPORT_STANDING_CHARTS_H_
#define LINKLOOP_SIM_OUTPUT_REPORT_STANDING_CHARTS_H_

#include "proto/report.pb.h"
#include "sim/output/standings.h"
#include "sim/output/summary.h"

namespace linkloop {

// Gives the run's arms their degree distributions, gains and groups, cut down to a page's size.
void AddStandings(const Summary& summary, const Standings& standings, proto::report::Run& run);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_REPORT_STANDING_CHARTS_H_
