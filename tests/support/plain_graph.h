// A graph as a bare set of links, with each measure computed straight from its definition.

#ifndef LINKLOOP_TESTS_SUPPORT_PLAIN_GRAPH_H_
#define LINKLOOP_TESTS_SUPPORT_PLAIN_GRAPH_H_

#include <cstdint>
#include <functional>
#include <random>
#include <set>
#include <vector>

#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "core/metrics/tracker.h"

namespace linkloop {

class PlainGraph {
 public:
  // Each of these makes a change and returns it.
  Batch Change(uint32_t arrivals, const std::vector<Link>& added,
               const std::vector<Link>& removed = {});
  // Low numbers are picked far more often, so there are hubs, triangles and mutual links.
  Batch ChangeAtRandom(std::mt19937& random, uint32_t arrivals, uint32_t added, uint32_t removed);

  uint32_t users() const { return users_; }
  const std::set<Link>& links() const { return links_; }
  std::set<UserId> Neighbours(UserId user, Side side) const;

  // By user; -1 where there is no path.
  std::vector<int> HopsFrom(UserId source) const;

  Readings Measure(const std::vector<Label>& labels) const;

 private:
  void MeasureDegrees(Readings& readings) const;
  void MeasureClustering(Readings& readings) const;
  void MeasureCommunities(const std::vector<Label>& labels, Readings& readings) const;
  void MeasureDistances(Readings& readings) const;

  uint32_t users_ = 0;
  std::set<Link> links_;
  std::vector<std::set<UserId>> out_;
  std::vector<std::set<UserId>> in_;
};

// Applies a batch to a graph without trackers.
void Apply(Batch batch, Graph& graph, linkloop::Change& change);

// Runs `test` once with each instruction set that both this build and this processor have.
void ForEachInstructionSet(const std::function<void()>& test);

}  // namespace linkloop

#endif  // LINKLOOP_TESTS_SUPPORT_PLAIN_GRAPH_H_
