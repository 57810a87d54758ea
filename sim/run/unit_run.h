// One arm in one replicate, with its journal and its checkpoints.

#ifndef LINKLOOP_SIM_RUN_UNIT_RUN_H_
#define LINKLOOP_SIM_RUN_UNIT_RUN_H_

#include <cstdint>
#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "sim/engine/arm.h"
#include "sim/run/run_record.h"

namespace linkloop {

// What the units of a study share.
struct Setting {
  const Plan& plan;
  const EventLog& log;
  const Timeline& timeline;
  const RunFolder& folder;
  RunRecord& record;
  absl::Duration checkpoint_every;
  uint64_t scenario_hash = 0;
  uint64_t run_id = 0;
  absl::Time began = absl::Now();
};

class UnitRun {
 public:
  UnitRun(const Setting& setting, Start start)
      : setting_(setting), start_(std::move(start)), saved_(start_.step) {}

  // Where it would go on, while it is in memory.
  Start position() const { return {start_.unit, start_.step}; }

  // Runs those of the timeline's steps that it lacks, and calls `after` each, whose error stops it.
  // It leaves memory with the last step of all.
  absl::Status Advance(absl::FunctionRef<absl::Status(const Step&)> after);

  // Unless it has done nothing since its last checkpoint.
  absl::Status Save();

 private:
  absl::Status Load();

  const Setting& setting_;
  Start start_;  // Its step is the next.
  uint32_t saved_;
  uint64_t events_hash_ = 0;
  absl::Time saved_at_;
  std::unique_ptr<Arm> arm_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_UNIT_RUN_H_
