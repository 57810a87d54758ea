// What a folder holds of a study, and how much of that a resumed run can keep.

#ifndef LINKLOOP_SIM_RUN_EARLIER_RUN_H_
#define LINKLOOP_SIM_RUN_EARLIER_RUN_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "sim/engine/timeline.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace_reader.h"
#include "sim/scenario/plan.h"

namespace linkloop {

// Where a unit takes up its work.
struct Start {
  Unit unit;
  uint32_t step = 0;
  std::filesystem::path checkpoint{};  // If it has steps both behind and before it.
  uint64_t journal_size = 0;
};

class EarlierRun {
 public:
  // None if the folder has no trace.
  static absl::StatusOr<std::optional<EarlierRun>> In(const RunFolder& folder);

  const proto::Header& header() const { return trace_.header(); }

  // Takes the step and the warm-up that it chose, where the scenario leaves them open.
  void LendClock(proto::Scenario& scenario) const;

  absl::Status CheckScenario(const proto::Header& header) const;

  // How many steps of a stream show whether it has all the events that the run had.
  size_t steps_to_see() const { return closed_.size() + (header().following() ? 0 : 1); }

  // `steps` start at 0. While a stream lasts they may be fewer than the closed ones.
  absl::Status CheckEvents(const Plan& plan, std::span<const Step> steps) const;

  // For each of the header's units. Changes nothing.
  absl::StatusOr<std::vector<Start>> FindStarts(const proto::Header& header) const;

 private:
  EarlierRun(RunFolder folder, TraceReader trace)
      : folder_(std::move(folder)), trace_(std::move(trace)) {}

  absl::Status Refuse(absl::string_view reason) const;
  absl::StatusOr<Start> FindStart(Unit unit, bool same_log) const;

  RunFolder folder_;
  TraceReader trace_;
  std::vector<uint64_t> closed_;  // The hashes of the steps that a later event had closed.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_EARLIER_RUN_H_
