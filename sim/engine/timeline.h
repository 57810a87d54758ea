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
  // With its users, but none of its links.
  Batch BareBatch(const EventLog& log) const;

  // What it does to a network that only the log changes.
  Batch OrganicBatch(const EventLog& log) const;

  uint32_t index = 0;
  std::vector<UserId> active;  // For a round: the sources of recent events, ascending.
  UserId first_arrival = 0;    // The users from this one on are new.
  uint32_t users = 0;
  std::vector<TimedLink> made;  // Organic links.
  std::vector<Link> renewed;    // Those that events touch again, if any arm can drop links.
  std::vector<Link> lapsed;     // Organic links, possibly made in this very step.
  std::vector<Word> words;      // If the run uses text.
  Time last_event = kEarliest;  // So far.
  uint64_t events_hash = 0;     // Of all input so far.
  bool reoptimise = false;
};

struct Timeline {
  std::vector<Step> steps;  // Those that have yet to be run.
  uint32_t cohort = 0;      // The number of users at step 0.
  PastActivity activity;    // For the rounds beyond the log, whose steps have nobody `active`.
};

// No step within the log depends on a later event. Beyond the log, organic links neither arrive
// nor lapse.
class Replay {
 public:
  Replay(const EventLog& log, const Plan& plan, Timeline& timeline);

  // Takes the events that the log now holds, which must be all the new ones before `until`, and
  // adds the steps that end by then to the timeline.
  void Advance(Time until = kEndOfTime);

 private:
  void Open();
  void OpenRound();
  void CountActive();
  void Add(std::span<const Event> events);
  void Follow(const Event& event);
  void Close();
  void HashWhatTablesSay();

  const EventLog& log_;
  const Plan& plan_;
  const Clock& clock_;
  Timeline& timeline_;
  bool keeps_renewals_;
  std::vector<uint64_t> type_hashes_;
  std::vector<uint64_t> group_hashes_;  // Of their names, and then for no group.
  TermOrder terms_;
  LiveLinks links_;

  Step step_;
  bool opened_ = false;
  std::vector<UserId> active_;  // Since the last round.
  std::vector<bool> is_active_;
  std::vector<uint32_t> active_rounds_;  // By user, if the run goes beyond the log.
  uint32_t rounds_ = 0;
  double changes_ = 0;  // Since the last re-optimisation.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_TIMELINE_H_
