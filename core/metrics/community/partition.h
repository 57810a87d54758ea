// A partition of nodes, and the move of one node that raises directed modularity most.
//
// With m links, m^2 Q = m * (links inside communities) - sum_c out_c * in_c. Gains are compared in
// these integers, so round-off never decides a move and every sequence of moves ends.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_PARTITION_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/state.h"

namespace linkloop {

using Label = uint32_t;

// The links that start and that end at a node or in a community.
struct Volume {
  uint32_t out = 0;
  uint32_t in = 0;

  void operator+=(Volume other) { *this = {out + other.out, in + other.in}; }
  void operator-=(Volume other) { *this = {out - other.out, in - other.in}; }
};

// The links of one node, either way, summed by the label at their other end.
class Tally {
 public:
  // Makes room for labels below `bound`.
  void Reserve(size_t bound) {
    if (links_.size() >= bound) return;
    links_.resize(bound);
    labels_.resize(bound + 1);
  }

  // `list(add)` calls `add(label, links)` for each link or bundle of links. Replaces the last sums.
  template <typename List>
  void Count(List list) {
    uint32_t* const links = links_.data();
    Label* const labels = labels_.data();
    for (size_t i = 0; i < size_; ++i) links[labels[i]] = 0;
    size_t size = 0;
    list([&](Label label, uint32_t count) {
      labels[size] = label;
      size += links[label] == 0 ? 1 : 0;
      links[label] += count;
    });
    size_ = size;
  }

  std::span<const Label> labels() const { return {labels_.data(), size_}; }
  int64_t links(Label label) const { return links_[label]; }

 private:
  std::vector<uint32_t> links_;
  std::vector<Label> labels_;
  size_t size_ = 0;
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
  // modularity of a graph with `links` links, and says whether it did. A node without links is
  // always left alone in its community.
  bool Improve(uint32_t node, Volume volume, const Tally& tally, int64_t links) {
    const Label from = labels_[node];
    const auto gain = [&](Label label) {
      return tally.links(label) * links - Expected(volume, totals_[label]);
    };
    int64_t most = gain(from) + Expected(volume, volume);  // Less the node itself.
    Label to = from;
    if (alone(node)) {
      most = -1;  // A node joins others at no gain, so that a star is one community.
    } else if (most < 0 || tally.labels().empty()) {
      most = 0;
      to = unused_.back();
    }
    for (const Label label : tally.labels()) {
      const int64_t value = gain(label);
      to = value > most ? label : to;
      most = value > most ? value : most;
    }
    if (to != from) Move(node, volume, to);
    return to != from;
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
