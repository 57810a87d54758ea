// Every arm and replicate of one study, over the same steps, into its trace and journals.
//
// A file's steps come all at once, and each unit is in memory only while it runs through them. A
// stream's come a few at a time, and all units stay in memory and take them in lockstep.

#ifndef LINKLOOP_SIM_RUN_SIMULATION_H_
#define LINKLOOP_SIM_RUN_SIMULATION_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "sim/run/study_options.h"
#include "sim/run/unit_run.h"

namespace linkloop {

// Whether a run that this error has stopped may yet be finished. A stream's steps are kept after
// any error, since its events may not come again.
bool CanResumeAfter(const absl::Status& cause, bool in_stream);

// Where a study goes.
struct Destination {
  // The plan's, with what the destination adds.
  proto::Header HeaderOf(const Plan& plan) const;

  // Whether any earlier run had the plan's scenario. A simulation takes that for granted.
  absl::Status CheckEarlierScenario(const Plan& plan) const {
    return earlier ? earlier->CheckScenario(HeaderOf(plan)) : absl::OkStatus();
  }

  RunFolder folder;
  std::string study{};
  std::optional<proto::Header::Shard> shard{};
  std::optional<EarlierRun> earlier{};
  // Called before anything is written, and once the trace has its header.
  std::function<absl::Status()> claim{};
  std::function<absl::Status()> note_begun{};
};

class Simulation {
 public:
  // The log's events are not needed.
  Simulation(const Plan& plan, const EventLog& log, Timeline& timeline,
             const Destination& destination, StudyOptions options);

  // Runs the timeline's steps and takes them off it, unless it needs more of a stream to tell
  // whether that is the earlier run's.
  absl::Status Advance();

  // Makes a checkpoint of each unit in memory, and returns the status with what the user can do.
  absl::Status Stop(const absl::Status& cause);

 private:
  proto::Header MakeHeader() const;
  absl::Status Begin();
  absl::Status EndStream();
  absl::Status RunUnits();
  double Work(const Step& step) const;

  const Plan& plan_;
  Timeline& timeline_;
  const Destination& destination_;
  StudyOptions options_;

  RunRecord record_;
  Setting setting_;

  bool begun_ = false;
  std::vector<UnitRun> units_;
  size_t most_at_once_ = 1;
  std::vector<uint64_t> events_hashes_;  // By step.
  google::protobuf::RepeatedPtrField<std::string> processors_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_SIMULATION_H_
