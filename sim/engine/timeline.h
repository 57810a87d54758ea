// The log cut into steps. Whatever is the same for all arms and replicates is worked out here,
// once.

#ifndef LINKLOOP_SIM_ENGINE_TIMELINE_H_
#define LINKLOOP_SIM_ENGINE_TIMELINE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/batch.h"
#include "sim/engine/live_links.h"
#include "sim/input/event_log.h"
#include "sim/scenario/plan.h"

namespace linkloop {

struct Step {
  uint32_t index = 0;
  std::vector<UserId> active;          // For a round: the sources of recent events, ascending.
  std::span<const uint64_t> arrivals;  // The id hash of each new user. Points into the log.
  std::vector<TimedLink> made;         // Organic links.
  std::vector<Link> lapsed;            // Organic links, possibly made in this very step.
  bool reoptimise = false;
  uint64_t events_hash = 0;  // Of all events so far.
};

// No step depends on a later event.
std::vector<Step> CutIntoSteps(const EventLog& log, const Plan& plan);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_TIMELINE_H_
