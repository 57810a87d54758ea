// The linked users as the nodes of a search. Someone with one neighbour is never better off apart
// from them, and on Twitter that is most users, so they are folded into that neighbour's node.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_FOLDING_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_FOLDING_H_

#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"

namespace linkloop {

class Folding {
 public:
  static constexpr uint32_t kFolded = ~uint32_t{0};

  struct Node {
    UserId leader;
    uint32_t arcs;  // The leader's neighbours who are not folded into it.
    Volume volume;
  };

  struct Follower {
    UserId user;
    UserId leader;
  };

  // `users` are ascending, and are all who have a link. No time goes on the others.
  void Build(const Graph& graph, Users users, Draws draws);

  // Those with few arcs come first, at random among equals, and those with none last. In this order
  // the processor foresees how long each loop over arcs is, and hubs are weighed after their fans.
  std::span<const Node> nodes() const { return nodes_; }
  std::span<const Node> nodes_with_arcs() const { return nodes().first(with_arcs_); }

  std::span<const Follower> followers() const { return followers_; }

  // For a linked user: the node that they lead, or kFolded.
  uint32_t node_of(UserId user) const { return node_of_[user]; }

 private:
  void Split(const Graph& graph, Users users);
  void Fold(const Graph& graph);
  void Order(Draws draws);

  std::vector<Node> unordered_;
  std::vector<Node> nodes_;
  size_t with_arcs_ = 0;
  std::vector<Follower> followers_;
  std::vector<uint32_t> node_of_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_FOLDING_H_
