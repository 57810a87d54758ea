// A partition of nodes, and the move of one node that raises directed modularity most.
//
// With m links, m^2 Q = m * (links inside communities) - sum_c out_c * in_c. Gains are compared in
// these integers, so round-off never decides a move and every sequence of moves ends.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/graph/graph.h"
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

inline Volume VolumeOf(Degrees degrees) { return {degrees.out, degrees.in}; }

// Where a node is best off.
struct Choice {
  Label label;
  int64_t links_gained = 0;  // Inside communities, if that is a move.
  int64_t lead = 0;          // If it is none: at least by how much any move would lower m^2 Q.
};

// Labels stay below the number of nodes.
class Partition {
 public:
  Partition() = default;
  Partition(std::vector<Label> labels, std::span<const Volume> volumes);

  const std::vector<Label>& labels() const { return labels_; }
  Label operator[](uint32_t node) const { return labels_[node]; }
  size_t count() const { return labels_.size() - unused_.size(); }
  bool alone(uint32_t node) const { return communities_[labels_[node]].size == 1; }

  // sum_c out_c * in_c.
  int64_t expected() const { return expected_; }

  // The links that start in a community plus those that end in it.
  int64_t LinkEnds(Label label) const {
    return int64_t{communities_[label].volume.out} + communities_[label].volume.in;
  }

  // By how much m^2 Q rises if two communities merge, with `between` links between them.
  int64_t MergeGain(Label a, Label b, int64_t between, int64_t links) const {
    return between * links - Expected(communities_[a].volume, communities_[b].volume);
  }

  // Appends a node without links, in a community of its own.
  void AddNode();

  // Follows a change in the volume of a node.
  void Resize(uint32_t node, Volume before, Volume after) { Shift(labels_[node], before, after); }

  // A label that no other node has.
  Label LabelApart(uint32_t node) const { return alone(node) ? labels_[node] : unused_.back(); }

  // No more than the lead of staying, for a node with these links inside and outside its community.
  int64_t LeastLead(uint32_t node, Volume volume, int64_t inside, int64_t outside,
                    int64_t links) const {
    return Staying(node, volume, inside, links) - outside * links;
  }

  // Among its own community, its neighbours' and a new one, in a graph with `links` links. A node
  // that is alone joins others at no gain, so that a star is one community. One without links is
  // always left alone.
  Choice Choose(uint32_t node, Volume volume, std::span<const Arc> tally, int64_t links) const {
    constexpr int64_t kNever = INT64_MIN / 2;
    const Label from = labels_[node];
    uint32_t inside = 0;
    Arc best = {LabelApart(node), 0};
    int64_t most = alone(node) ? -1 : 0;
    for (const Arc sum : tally) {
      const bool own = sum.node == from;
      const int64_t gain =
          sum.links * links - Expected(volume, communities_[sum.node].volume) + (own ? kNever : 0);
      inside += own ? sum.links : 0;
      best = gain > most ? sum : best;
      most = std::max(most, gain);
    }
    const int64_t lead = Staying(node, volume, inside, links) - most;
    if (lead > 0 || (lead == 0 && !alone(node) && !tally.empty()))
      return {.label = from, .lead = lead};
    return {.label = best.node, .links_gained = int64_t{best.links} - inside};
  }

  // To a label that is in use, or to the node's LabelApart().
  void Move(uint32_t node, Volume volume, Label to) {
    const Label from = std::exchange(labels_[node], to);
    if (communities_[to].size++ == 0) unused_.pop_back();
    if (--communities_[from].size == 0) unused_.push_back(from);
    Shift(from, volume, {});
    Shift(to, {}, volume);
  }

  // The nodes' volumes are needed only to restore it.
  void Keep(State& state, std::span<const Volume> volumes);

 private:
  struct Community {
    Volume volume;
    uint32_t size = 0;
  };

  // m times the links that chance would put between two volumes.
  static int64_t Expected(Volume a, Volume b) {
    return int64_t{a.out} * b.in + int64_t{a.in} * b.out;
  }

  // The gain of being in its own community over being alone.
  int64_t Staying(uint32_t node, Volume volume, int64_t inside, int64_t links) const {
    Volume others = communities_[labels_[node]].volume;
    others -= volume;
    return inside * links - Expected(volume, others);
  }

  void Shift(Label label, Volume less, Volume more) {
    Volume& total = communities_[label].volume;
    expected_ -= int64_t{total.out} * total.in;
    total -= less;
    total += more;
    expected_ += int64_t{total.out} * total.in;
  }

  std::vector<Label> labels_;
  std::vector<Community> communities_;
  std::vector<Label> unused_;
  int64_t expected_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_
