// Turns each step of an arm into a row of the trace.

#ifndef LINKLOOP_SIM_ENGINE_RECORDER_H_
#define LINKLOOP_SIM_ENGINE_RECORDER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "core/metrics/accuracy.h"
#include "core/metrics/group_mixing.h"
#include "core/metrics/network.h"
#include "proto/trace.pb.h"
#include "sim/engine/arm_links.h"
#include "sim/engine/round.h"
#include "sim/engine/timeline.h"
#include "sim/scenario/plan.h"

namespace linkloop {

// Whether a user is among the treated. Those of a smaller share are among those of a greater one.
inline bool IsTreated(Draws treatment, const Graph& graph, UserId user, double share) {
  return treatment.Uniform(graph.hash(user)) < share;
}

class Recorder {
 public:
  // Adds the trackers of the plan's subsets and of the groups to the network. `cohort` is the
  // number of users at step 0.
  Recorder(const Plan& plan, const Groups& groups, uint32_t cohort, Chance chance,
           Network& network);

  // Measures the lists on the network that they were made from, and takes the round's `shown`.
  void OpenRound(uint32_t length, const TextProfiles& text, Round& round);

  // Takes the steps in order, once the network has.
  void Measure(const Step& step, const Round& round, const LinkChanges& changes,
               const ArmLinks& links, proto::Record& record);

  // The last round's lists matter only until the next.
  void Keep(State& state, bool with_lists);

 private:
  // The entries of the rounds up to some time, and how many of them the log made.
  struct HitCount {
    int64_t entries = 0;
    int64_t hits = 0;
    Time end = 0;
  };

  void CountHits(const Step& step);

  const Plan& plan_;
  const Groups& groups_;
  const Network& network_;
  std::deque<DegreeGini> subsets_;
  std::optional<GroupMixing> mixing_;

  // Of the last round.
  std::vector<Link> shown_;
  Accuracy accuracy_;
  Readings of_lists_;  // Until they are recorded.

  // So far.
  int64_t entries_ = 0;
  int64_t places_ = 0;  // In the lists, filled or not.
  int64_t accepted_ = 0;
  int64_t hits_ = 0;
  HitCount ended_rounds_;
  HitCount whole_rounds_;           // Those of them that the log has been seen to cover.
  std::vector<int64_t> exposures_;  // By group.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_RECORDER_H_
