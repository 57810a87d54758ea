// The log cut into steps. Whatever is the same for all arms and replicates is worked out here,
// once.

#ifndef LINKLOOP_SIM_ENGINE_TIMELINE_H_
#define LINKLOOP_SIM_ENGINE_TIMELINE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/batch.h"
#include "sim/engine/live_links.h"
#include "sim/engine/past_activity.h"
#include "sim/input/event_log.h"
#include "sim/scenario/plan.h"

namespace linkloop {

struct Step {
  // What it does to a network that only the log changes.
  Batch OrganicBatch() const;

  uint32_t index = 0;
  std::vector<UserId> active;          // For a round: the sources of recent events, ascending.
  std::span<const uint64_t> arrivals;  // The id hash of each new user. Points into the log.
  std::vector<TimedLink> made;         // Organic links.
  std::vector<Link> renewed;           // Those that events touch again, if any arm can drop links.
  std::vector<Link> lapsed;            // Organic links, possibly made in this very step.
  std::vector<Word> words;             // If the run uses text.
  uint64_t events_hash = 0;            // Of all events so far.
  bool reoptimise = false;
};

struct Timeline {
  std::vector<Step> steps;
  PastActivity activity;  // For the rounds beyond the log, whose steps have nobody `active`.
};

// No step within the log depends on a later event. Beyond the log, organic links neither arrive
// nor lapse.
Timeline CutIntoSteps(const EventLog& log, const Plan& plan);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_TIMELINE_H_
