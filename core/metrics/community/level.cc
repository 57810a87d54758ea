#include "core/metrics/community/level.h"

#include <limits>
#include <numeric>
#include <utility>

namespace linkloop {

Grouping GroupByLabel(std::vector<Label> labels) {
  constexpr uint32_t kUnseen = std::numeric_limits<uint32_t>::max();
  std::vector<uint32_t> number(labels.size(), kUnseen);
  uint32_t count = 0;
  for (Label& label : labels) {
    if (number[label] == kUnseen) number[label] = count++;
    label = number[label];
  }
  return {std::move(labels), count};
}

// `for_each_arc(node, add)` calls `add(group, links)` for each arc of a finer node.
template <typename NodeVolume, typename ForEachArc>
void Level::Contract(const Grouping& grouping, NodeVolume volume_of, ForEachArc for_each_arc) {
  const uint32_t* const group_of = grouping.group_of.data();
  const auto finer_nodes = static_cast<uint32_t>(grouping.group_of.size());
  volumes_.resize(grouping.count);
  std::vector<uint32_t> first_member(grouping.count + 1);
  for (uint32_t node = 0; node < finer_nodes; ++node) {
    volumes_[group_of[node]] += volume_of(node);
    ++first_member[group_of[node]];
  }
  std::partial_sum(first_member.begin(), first_member.end(), first_member.begin());
  std::vector<uint32_t> members(finer_nodes);
  for (uint32_t node = finer_nodes; node-- > 0;) members[--first_member[group_of[node]]] = node;

  Tally tally;
  tally.Reserve(grouping.count);
  first_arc_.resize(grouping.count + 1);
  for (uint32_t group = 0; group < grouping.count; ++group) {
    tally.Count([&](auto add) {
      for (uint32_t i = first_member[group]; i < first_member[group + 1]; ++i) {
        for_each_arc(members[i], add);
      }
    });
    for (const Label other : tally.labels()) {
      if (other != group) arcs_.push_back({other, static_cast<uint32_t>(tally.links(other))});
    }
    first_arc_[group + 1] = static_cast<uint32_t>(arcs_.size());
  }
}

Level::Level(const Graph& graph, Users users, const Grouping& grouping,
             std::span<const uint32_t> node_of)
    : links_(graph.links()) {
  arcs_.reserve(2 * size_t{graph.links()});
  Contract(
      grouping, [&](uint32_t i) { return VolumeOf(graph.degrees(users[i])); },
      [&](uint32_t i, auto add) {
        ForEachNeighbour(graph, users[i],
                         [&](UserId other, uint32_t links) { add(node_of[other], links); });
      });
}

Level::Level(const Level& finer, const Grouping& grouping) : links_(finer.links_) {
  arcs_.reserve(finer.arcs_.size());
  Contract(
      grouping, [&](uint32_t node) { return finer.volumes_[node]; },
      [&](uint32_t node, auto add) {
        for (const Arc arc : finer.arcs(node)) add(grouping.group_of[arc.node], arc.links);
      });
}

int64_t Level::Cut(const std::vector<Label>& labels) const {
  int64_t twice = 0;
  for (uint32_t node = 0; node < nodes(); ++node) {
    for (const Arc arc : arcs(node)) twice += labels[arc.node] != labels[node] ? arc.links : 0;
  }
  return twice / 2;
}

}  // namespace linkloop
