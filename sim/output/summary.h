// Each arm's effect: its difference from the baseline of the same replicate.

#ifndef LINKLOOP_SIM_OUTPUT_SUMMARY_H_
#define LINKLOOP_SIM_OUTPUT_SUMMARY_H_

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "proto/trace.pb.h"
#include "sim/output/statistics.h"
#include "sim/output/trace.h"

namespace linkloop {

// Means over the replicates, at the summary's step. Each is absent unless all replicates define it.
struct Effect {
  bool relevant = false;    // Not if it is about groups or a treated share that the arms lack.
  bool comparable = false;  // Not if it is a rate so far, and the arms were on in different steps.
  bool claimable = false;   // Not if the study or either arm has a flaw.
  std::optional<double> baseline;
  std::optional<double> value;
  std::optional<Estimate> effect;
  std::optional<double> mean_effect;  // Over the steps after the warm-up that define it.
  // The arm's effect against the control for each 1,000 links that it added, less the baseline's.
  std::optional<double> per_thousand;
};

struct ArmSummary {
  bool mostly_gone() const { return links_present < 0.5 * links_added; }

  std::string name;
  double links_added = 0;       // Up to that step, per replicate: accepted, returned or mediated.
  double links_present = 0;     // Modelled links at that step, beyond the control's.
  double shortfall = 0;         // The links by which rounds missed the budget.
  std::vector<Effect> effects;  // By column.
};

struct Summary {
  std::string name;  // Among other runs.
  proto::Header header;
  std::vector<Column> columns;
  uint32_t step = 0;  // The last, or where links lapse the last that the log covers whole.
  uint32_t baseline = 0;
  std::vector<ArmSummary> arms;    // The control first.
  std::vector<std::string> flaws;  // In words.
  size_t unbegun_studies = 0;      // Of its sweep.
};

Summary Summarise(const Trace& trace, uint32_t baseline);

// The column `baseline` follows if one is not the control, and `study` if there are several.
absl::Status WriteSummaryCsv(std::span<const Summary> summaries, const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_SUMMARY_H_
