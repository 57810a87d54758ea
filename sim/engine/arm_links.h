// How an arm's links differ from the log's.

#ifndef LINKLOOP_SIM_ENGINE_ARM_LINKS_H_
#define LINKLOOP_SIM_ENGINE_ARM_LINKS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/graph/batch.h"
#include "proto/journal.pb.h"
#include "sim/engine/live_links.h"
#include "sim/engine/timeline.h"

namespace linkloop {

// What one step changed in that difference.
struct LinkChanges {
  std::array<std::vector<TimedLink>, proto::Origin_ARRAYSIZE> made;  // By origin.
  std::vector<Link> ended;     // Modelled links that lapsed, were dropped or became organic.
  std::vector<Link> dropped;   // Organic links.
  std::vector<Link> restored;  // Dropped ones that the log renewed, or let lapse.
};

// The arm has the log's links, less those dropped, and the modelled ones. A step calls the changing
// functions in the order in which they stand here.
class ArmLinks {
 public:
  explicit ArmLinks(std::optional<Duration> lifetime) : modelled_(lifetime) {}

  size_t modelled() const { return modelled_.size(); }
  size_t dropped() const { return dropped_.size(); }
  uint64_t accelerated() const { return accelerated_; }

  // None unless the link is a modelled one.
  std::optional<proto::Origin> OriginOf(Link link) const;

  // Whether a link that the last step left was a recommended one then.
  bool WasRecommended(Link link) const {
    return OriginOf(link) == proto::recommended || just_dropped_.contains(link);
  }

  // The one must be absent, and the other present since before this step.
  void Make(Link link, proto::Origin origin, Time time);
  void Drop(Link link);

  // A modelled link that the events make too is organic from now on, and a dropped one returns.
  void Replay(const Step& step);

  void Lapse(const Step& step, Time end);

  // Ends the step, and adds its net effect on the graph to `batch`.
  LinkChanges Close(Batch& batch);

  void Keep(State& state);

 private:
  void MakeOrganic(Link link);

  LiveLinks modelled_;
  absl::flat_hash_set<Link> dropped_;
  uint64_t accelerated_ = 0;

  // Within a step.
  LinkChanges changes_;
  absl::flat_hash_set<Link> just_dropped_;  // Recommended links.
  std::vector<Link> added_;
  std::vector<Link> removed_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ARM_LINKS_H_
