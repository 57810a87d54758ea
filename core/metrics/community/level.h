// A graph of groups of users: one level of the multilevel search for communities.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_LEVEL_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_LEVEL_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/graph/graph.h"
#include "core/metrics/community/folding.h"
#include "core/metrics/community/partition.h"

namespace linkloop {

// A grouping of nodes, numbered from 0 to below `count`.
struct Grouping {
  std::vector<uint32_t> group_of;
  uint32_t count = 0;
};

// Numbers the labels in order of first appearance. They are below the number of nodes.
Grouping GroupByLabel(std::vector<Label> labels);

// Calls `visit(neighbour, links)` with the one or two links that join the user to each neighbour.
template <typename Visit>
void ForEachNeighbour(const Graph& graph, UserId user, Visit visit) {
  const Users neighbours = graph.neighbours(user);
  const Degrees degrees = graph.degrees(user);
  const uint32_t first_mutual = degrees.out - degrees.mutual;
  for (uint32_t i = 0; i < neighbours.size(); ++i) {
    visit(neighbours[i], i - first_mutual < degrees.mutual ? 2 : 1);
  }
}

class Level {
 public:
  // Of the nodes that have arcs.
  Level(const Graph& graph, const Folding& folding);
  Level(const Level& finer, const Grouping& grouping);

  uint32_t nodes() const { return static_cast<uint32_t>(volumes_.size()); }
  int64_t links() const { return links_; }
  std::span<const Volume> volumes() const { return volumes_; }

  // The links inside a node count in its volume alone.
  std::span<const Arc> arcs(uint32_t node) const {
    return {arcs_.get() + first_arc_[node], arcs_.get() + first_arc_[node + 1]};
  }

  // The links between communities.
  int64_t Cut(const std::vector<Label>& labels) const;

 private:
  int64_t links_;
  std::vector<Volume> volumes_;
  std::vector<uint32_t> first_arc_;
  std::unique_ptr<Arc[]> arcs_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_LEVEL_H_
