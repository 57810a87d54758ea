// One network evolving under one policy, in one replicate: the unit of work.

#ifndef LINKLOOP_SIM_ENGINE_ARM_H_
#define LINKLOOP_SIM_ENGINE_ARM_H_

#include <cstdint>
#include <vector>

#include "core/metrics/group_mixing.h"
#include "core/metrics/network.h"
#include "proto/trace.pb.h"
#include "sim/engine/arm_links.h"
#include "sim/engine/recommender.h"
#include "sim/engine/recorder.h"
#include "sim/engine/round.h"
#include "sim/engine/timeline.h"
#include "sim/scenario/plan.h"

namespace linkloop {

// What a step did to an arm beyond what it did to all.
struct Outcome {
  Round round;
  LinkChanges changes;
  proto::Record record;
};

class Arm {
 public:
  // `index` counts the scenario's arms. The log's events are not needed.
  Arm(const Plan& plan, const Timeline& timeline, const EventLog& log, uint32_t index,
      uint32_t replicate);

  // Takes the steps in order. Fails if a predictor's options do not suit the network.
  absl::StatusOr<Outcome> Advance(const Step& step);

  // Saves or restores it as it is before this step.
  void Keep(State& state, uint32_t next_step);

  const Network& network() const { return network_; }

 private:
  std::vector<UserId> AudienceOf(const Policy& policy, Users active) const;
  absl::StatusOr<Round> Recommend(uint32_t step, const Policy& policy, Users active);
  void Measure(const Step& step, Outcome& outcome);

  const Plan& plan_;
  const Timeline& timeline_;
  const EventLog& log_;
  uint32_t index_;
  bool uses_text_;
  Chance chance_;
  Network network_;
  TextProfiles text_;  // Empty unless the arm uses it.
  ArmLinks links_;
  Recommender recommender_;
  Recorder recorder_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ARM_H_
