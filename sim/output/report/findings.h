// Which effects a report may claim, and the sentences in which it does.

#ifndef LINKLOOP_SIM_OUTPUT_REPORT_FINDINGS_H_
#define LINKLOOP_SIM_OUTPUT_REPORT_FINDINGS_H_

#include <string>

#include "proto/report.pb.h"

namespace linkloop {

// Adjusts the p-values of all the report's runs as one family, gives each tested effect its
// verdict, and puts those that are supported into words.
void AddFindings(proto::report::Report& report);

inline bool IsSupported(const proto::report::Effect& effect) {
  return effect.verdict() == proto::report::Effect::supported;
}

// A number within a sentence, to this many significant digits.
std::string Size(double value, int digits, bool with_sign = false);

// An arm's or a study's name within a sentence, between the control characters STX and ETX, by
// which the page sets it off. A name is Printable(), and so has neither.
std::string Mention(const std::string& name);

// A sentence for the terminal.
std::string WithQuotes(const std::string& text);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_REPORT_FINDINGS_H_
