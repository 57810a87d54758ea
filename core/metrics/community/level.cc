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

Level::Level(const Graph& graph, const Folding& folding)
    : links_(graph.links()), volumes_(folding.nodes_with_arcs().size()), first_arc_(nodes() + 1) {
  const std::span<const Folding::Node> all = folding.nodes_with_arcs();
  for (uint32_t node = 0; node < nodes(); ++node) {
    volumes_[node] = all[node].volume;
    first_arc_[node + 1] = first_arc_[node] + all[node].arcs;
  }
  arcs_.reset(new Arc[size_t{first_arc_.back()} + 1]);
  for (uint32_t node = 0; node < nodes(); ++node) {
    if (node + 16 < nodes()) {
      graph.Prefetch(all[node + 16].leader);
      __builtin_prefetch(graph.neighbours(all[node + 8].leader).data());
    }
    Arc* next = arcs_.get() + first_arc_[node];
    ForEachNeighbour(graph, all[node].leader, [&](UserId other, uint32_t links) {
      const uint32_t to = folding.node_of(other);
      *next = {to, links};
      next += to != Folding::kFolded ? 1 : 0;
    });
  }
}

Level::Level(const Level& finer, const Grouping& grouping)
    : links_(finer.links_),
      volumes_(grouping.count),
      first_arc_(grouping.count + 1),
      arcs_(new Arc[finer.first_arc_.back()]) {
  const uint32_t* const group_of = grouping.group_of.data();
  // First the finer arcs of each group are laid end to end, and then they are summed in place.
  std::vector<uint32_t> ends(grouping.count + 1);
  for (uint32_t node = 0; node < finer.nodes(); ++node) {
    volumes_[group_of[node]] += finer.volumes_[node];
    ends[group_of[node] + 1] += finer.arcs(node).size();
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<uint32_t> places(finer.nodes());
  for (uint32_t node = 0; node < finer.nodes(); ++node)
    places[node] =
        std::exchange(ends[group_of[node]], ends[group_of[node]] + finer.arcs(node).size());
  for (uint32_t node = 0; node < finer.nodes(); ++node) {
    Arc* next = arcs_.get() + places[node];
    for (const Arc arc : finer.arcs(node)) *next++ = {group_of[arc.node], arc.links};
  }

  Tally tally;
  tally.Reserve(grouping.count);
  for (uint32_t group = 0; group < grouping.count; ++group) {
    const std::span arcs(arcs_.get() + (group == 0 ? 0 : ends[group - 1]),
                         arcs_.get() + ends[group]);
    const auto sums = tally.Count(
        [arcs](auto add) {
          for (const Arc arc : arcs) add(arc.node, arc.links);
        },
        group);
    std::ranges::copy(sums, arcs_.get() + first_arc_[group]);
    first_arc_[group + 1] = first_arc_[group] + sums.size();
  }
}

int64_t Level::Cut(const std::vector<Label>& labels) const {
  int64_t twice = 0;
  for (uint32_t node = 0; node < nodes(); ++node) {
    for (const Arc arc : arcs(node)) twice += labels[arc.node] != labels[node] ? arc.links : 0;
  }
  return twice / 2;
}

}  // namespace linkloop
