// What keeps a study, or some of its arms, from supporting a finding. The replicates of such a
// study can agree closely, so no test would show it.

#ifndef LINKLOOP_SIM_OUTPUT_FLAWS_H_
#define LINKLOOP_SIM_OUTPUT_FLAWS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "sim/output/trace.h"

namespace linkloop {

class Flaws {
 public:
  // Of the steps up to `last`.
  Flaws(const Trace& trace, uint32_t last);

  // Each says what is wrong, what is therefore not claimed, and what to do.
  const std::vector<std::string>& sentences() const { return sentences_; }

  // Whether the difference between two arms in a column may be claimed.
  bool AllowClaim(uint32_t arm, uint32_t baseline, const Column& column) const;

 private:
  void RuleOutAll(const std::string& fault, absl::string_view remedy);
  void CheckLog(const proto::InputSummary& input);
  void CheckOutliers(const proto::InputSummary& input);
  void CheckBudgets(const Trace& trace, uint32_t last);
  void CheckIdleArms(const Trace& trace, uint32_t last);

  std::vector<std::string> sentences_;
  bool all_ruled_out_ = false;
  std::vector<bool> forced_;  // By arm: whether a budget made users accept most of what they saw.
  std::vector<bool> idle_;    // By arm: whether its links are always the control's.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_FLAWS_H_
