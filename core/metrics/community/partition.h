// A partition of nodes, and the move of one node that raises directed modularity most.
//
// With m links, m^2 Q = m * (links inside communities) - sum_c out_c * in_c. Gains are compared in
// these integers, so round-off never decides a move and every sequence of moves ends.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/metrics/community/tally.h"
#include "core/state.h"

namespace linkloop {

// The links that start and that end at a node or in a community.
struct Volume {
  uint32_t out = 0;
  uint32_t in = 0;

  void operator+=(Volume other) { *this = {out + other.out, in + other.in}; }
  void operator-=(Volume other) { *this = {out - other.out, in - other.in}; }
};

// Labels stay below the number of nodes.
class Partition {
 public:
  Partition() = default;
  Partition(std::vector<Label> labels, std::span<const Volume> volumes);

  const std::vector<Label>& labels() const { return labels_; }
  Label operator[](uint32_t node) const { return labels_[node]; }
  size_t count() const { return labels_.size() - unused_.size(); }
  bool alone(uint32_t node) const { return sizes_[labels_[node]] == 1; }

  // sum_c out_c * in_c.
  int64_t expected() const { return expected_; }

  // Appends a node without links, in a community of its own.
  void AddNode();

  // Follows a change in the volume of a node.
  void Resize(uint32_t node, Volume before, Volume after);

  // Deals `nodes`, who make up whole communities, into new groups, numbered below `groups`. A group
  // inherits the label that most of it had. Returns the nodes whose label changed.
  std::vector<uint32_t> Regroup(std::span<const uint32_t> nodes, std::span<const uint32_t> group_of,
                                uint32_t groups, std::span<const Volume> volumes);

  // Whether no move can pay, for a node with these links inside and outside its community.
  bool Settled(uint32_t node, Volume volume, int64_t inside, int64_t outside, int64_t links) const {
    Volume others = totals_[labels_[node]];
    others -= volume;
    return inside > 0 && (inside - outside) * links >= Expected(volume, others);
  }

  // Moves the node to the best of its neighbours' communities or to a new one, if that raises the
  // modularity of a graph with `links` links, and then returns how many more links lie inside
  // communities. A node without links is always left alone in its community.
  std::optional<int64_t> Improve(uint32_t node, Volume volume, std::span<const Arc> tally,
                                 int64_t links) {
    const Label from = labels_[node];
    const auto gain = [&](Arc sum) {
      return sum.links * links - Expected(volume, totals_[sum.node]);
    };
    Arc own = {from, 0};
    Arc best = own;
    int64_t most = INT64_MIN;
    for (const Arc sum : tally) {
      const int64_t value = gain(sum);
      own.links = sum.node == from ? sum.links : own.links;
      best = value > most ? sum : best;
      most = std::max(most, value);
    }
    const int64_t staying = gain(own) + Expected(volume, volume);  // Less the node itself.
    if (alone(node)) {
      if (most < 0)
        return std::nullopt;  // It joins others at no gain, so that a star is one community.
    } else if (staying < 0 || tally.empty()) {
      if (most <= 0) best = {unused_.back(), 0};
    } else if (most <= staying) {
      return std::nullopt;
    }
    Move(node, volume, best.node);
    return int64_t{best.links} - own.links;
  }

  // The nodes' volumes are needed only to restore it.
  void Keep(State& state, std::span<const Volume> volumes);

 private:
  // m times the links that chance would put between two volumes.
  static int64_t Expected(Volume a, Volume b) {
    return int64_t{a.out} * b.in + int64_t{a.in} * b.out;
  }

  void Move(uint32_t node, Volume volume, Label to);
  void Shift(Label label, Volume less, Volume more);

  std::vector<Label> labels_;
  std::vector<Volume> totals_;
  std::vector<uint32_t> sizes_;
  std::vector<Label> unused_;
  int64_t expected_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_
