// The users' side of a round: the links that they make and drop.

#ifndef LINKLOOP_SIM_ENGINE_BEHAVIOUR_H_
#define LINKLOOP_SIM_ENGINE_BEHAVIOUR_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/draws.h"
#include "core/graph/graph.h"
#include "proto/scenario.pb.h"
#include "sim/engine/arm_links.h"
#include "sim/engine/round.h"

namespace linkloop {

// Lasts for one round. Users choose among the links that the last step left.
class Behaviour {
 public:
  Behaviour(const Graph& graph, const proto::Arm& options, Chance chance, uint32_t step, Time start,
            ArmLinks& links)
      : graph_(graph),
        options_(options),
        chance_(chance),
        step_(step),
        start_(start),
        links_(links) {}

  // Makes the accepted links, and then those that return them. A user who would have to drop a link
  // for one and has none left declines it after all.
  void Accept(Round& round);

  // Each of these users may link to a contact's contact. That goes on without recommendations too,
  // so nobody drops a link for it: an arm that rewires would then differ from the control for no
  // reason.
  void LinkOnward(Users active);

 private:
  // A user's progress through their old links.
  struct Rewiring {
    uint32_t new_links = 0;
    std::optional<std::vector<std::pair<uint64_t, UserId>>> old_links;  // A heap, by draw.
  };

  bool Make(Link link, proto::Origin origin);
  bool MakeRoom(UserId user);
  UserId Pick(Users contacts, Draws draws) const;
  Draws DrawsOf(Purpose purpose, UserId user) const {
    return chance_.For(purpose, step_).For(graph_.hash(user));
  }

  const Graph& graph_;
  const proto::Arm& options_;
  Chance chance_;
  uint32_t step_;
  Time start_;
  ArmLinks& links_;
  absl::flat_hash_map<UserId, Rewiring> rewirings_;
};

// The changes to the graph that a round under this policy is expected to make, if everyone gets a
// full list.
double ExpectedChanges(const proto::Arm& options, double users, double active);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_BEHAVIOUR_H_
