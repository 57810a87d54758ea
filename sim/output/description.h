// A run in words, for the terminal and the report alike.

#ifndef LINKLOOP_SIM_OUTPUT_DESCRIPTION_H_
#define LINKLOOP_SIM_OUTPUT_DESCRIPTION_H_

#include <string>
#include <vector>

#include "proto/trace.pb.h"
#include "sim/output/summary.h"

namespace linkloop {

struct Fact {
  std::string label;
  std::string text;
};

// Such as "1,000 rows from log.csv".
std::string DescribeSource(const proto::Input& input, const proto::InputSummary& summary);

// How the log was understood, and what was kept of it.
std::vector<Fact> InputFacts(const proto::InputSummary& input);

// The clock, the rounds, and what each arm has of its own.
std::vector<Fact> RunFacts(const proto::Header& header);

// The warning for a predictor that needs features and has none.
std::string WithoutFeatures(const std::string& predictor);

// Ways in which this run's effects could mislead.
std::vector<std::string> Caveats(const Summary& summary);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_DESCRIPTION_H_
