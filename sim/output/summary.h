// Each arm's effect: its difference from the control of the same replicate.

#ifndef LINKLOOP_SIM_OUTPUT_SUMMARY_H_
#define LINKLOOP_SIM_OUTPUT_SUMMARY_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "proto/trace.pb.h"
#include "sim/output/trace.h"

namespace linkloop {

// Means over the replicates, at the summary's step. Each is absent unless all replicates define it.
struct Effect {
  const Column* metric = nullptr;
  std::optional<double> control;
  std::optional<double> value;
  std::optional<double> effect;
  std::optional<double> low;  // The 95% paired t-interval, given two replicates or more.
  std::optional<double> high;
  std::optional<double> mean_effect;  // Over the steps after the warm-up that define it.
};

struct ArmSummary {
  std::string name;
  double links_added = 0;    // Accepted up to that step, per replicate.
  double links_present = 0;  // Those of them that have neither lapsed nor become organic.
  double shortfall = 0;      // The links by which rounds missed the budget.
  std::vector<Effect> effects;
};

struct Summary {
  proto::Header header;
  uint32_t step = 0;  // The last, or where links lapse the last that the log covers whole.
  std::vector<ArmSummary> arms;  // The control first.
};

Summary Summarise(const Trace& trace);

absl::Status WriteSummaryCsv(const Summary& summary, const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_SUMMARY_H_
