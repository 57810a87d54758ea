// One network evolving under one policy, in one replicate: the unit of work.

#ifndef LINKLOOP_SIM_ENGINE_ARM_H_
#define LINKLOOP_SIM_ENGINE_ARM_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "core/metrics/network.h"
#include "core/predict/predictor.h"
#include "proto/trace.pb.h"
#include "sim/engine/live_links.h"
#include "sim/engine/round.h"
#include "sim/engine/timeline.h"
#include "sim/scenario/plan.h"

namespace linkloop {

// What a step did to an arm beyond what it did to all.
struct Outcome {
  Round round;
  std::vector<TimedLink> accepted;
  std::vector<Link> ended;  // Recommended links that lapsed or became organic.
  proto::Record record;
};

class Arm {
 public:
  // `index` counts the scenario's arms.
  Arm(const Plan& plan, uint32_t index, uint32_t replicate);

  // Takes the steps in order.
  Outcome Advance(const Step& step);

  const Network& network() const { return network_; }

 private:
  Round Recommend(const Step& step);
  proto::Record Measure(const Step& step, const Outcome& outcome) const;

  const Plan& plan_;
  uint32_t index_;
  Chance chance_;
  Network network_;
  std::unique_ptr<Predictor> predictor_;  // The control has none.
  LiveLinks recommended_;
  uint64_t accelerated_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ARM_H_
