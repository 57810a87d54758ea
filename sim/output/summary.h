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

// Means over the replicates, at the last step. Each is absent unless all replicates define it.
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
  double links_added = 0;  // Accepted over the whole run, per replicate.
  double shortfall = 0;    // The same for links by which rounds missed the budget.
  std::vector<Effect> effects;
};

struct Summary {
  proto::Header header;
  std::vector<ArmSummary> arms;  // The control first.
};

Summary Summarise(const Trace& trace);

absl::Status WriteSummaryCsv(const Summary& summary, const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_SUMMARY_H_
