#include "core/metrics/community/optimise.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/metrics/community/folding.h"
#include "core/metrics/community/level.h"

namespace linkloop {
namespace {

// Below this many links a search can end in a poor optimum that refining does not leave, and a
// second one from scratch costs little.
constexpr uint32_t kRestartBelow = 20'000;

std::vector<uint32_t> Identity(size_t size) {
  std::vector<uint32_t> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Choice Weigh(const Level& level, uint32_t node, const Partition& partition, Tally& tally) {
  const Label* const labels = partition.labels().data();
  const std::span<const Arc> arcs = level.arcs(node);
  const Volume volume = level.volumes()[node];
  if (arcs.size() < Tally::kMany) {
    uint32_t all = 0;
    uint32_t inside = 0;
    for (const Arc arc : arcs) {
      all += arc.links;
      inside += arc.links * (labels[arc.node] == labels[node] ? 1 : 0);
    }
    const int64_t lead = partition.LeastLead(node, volume, inside, all - inside, level.links());
    if (lead > 0) return {.label = labels[node], .lead = lead};
  }
  const auto sums = tally.CountByCommunity(arcs.size(), [&](auto add) {
    for (const Arc arc : arcs) add(labels[arc.node], arc.links);
  });
  return partition.Choose(node, volume, sums, level.links());
}

// Moves each node in turn, and then again those whose lead the moves of neighbours may have used
// up. Returns by how many links that shrinks the cut.
int64_t MoveNodes(const Level& level, Partition& partition, Tally& tally) {
  std::vector<int64_t> leads(level.nodes(), -1);  // Negative while the node waits in a queue.
  std::vector<uint32_t> next;
  int64_t saved = 0;
  for (auto queue = Identity(level.nodes()); !queue.empty(); queue.swap(next), next.clear()) {
    for (const uint32_t node : queue) {
      const Label from = partition[node];
      const Choice choice = Weigh(level, node, partition, tally);
      leads[node] = choice.lead;
      if (choice.label == from) continue;
      partition.Move(node, level.volumes()[node], choice.label);
      saved += choice.links_gained;
      for (const Arc arc : level.arcs(node)) {
        const Label label = partition[arc.node];
        const int64_t shifts = (label != choice.label ? 1 : 0) + (label == from ? 1 : 0);
        const int64_t before = leads[arc.node];
        const int64_t after = std::max<int64_t>(before - shifts * arc.links * level.links(), -1);
        leads[arc.node] = after;
        if ((before ^ after) < 0) next.push_back(arc.node);
      }
    }
  }
  return saved;
}

// Lets each node that is still alone join the best part within its own community.
Grouping Parts(const Level& level, const Partition& partition, Tally& tally) {
  Partition parts(Identity(level.nodes()), level.volumes());
  for (uint32_t node = 0; node < level.nodes(); ++node) {
    if (!parts.alone(node)) continue;
    const auto sums = tally.Count([&, own = partition[node]](auto add) {
      for (const Arc arc : level.arcs(node))
        add(parts[arc.node], arc.links * (partition[arc.node] == own ? 1 : 0));
    });
    const Volume volume = level.volumes()[node];
    parts.Move(node, volume, parts.Choose(node, volume, sums, level.links()).label);
  }
  return GroupByLabel(parts.labels());
}

struct Result {
  Partition partition;
  int64_t cut;
};

// `settled` says that single users have already moved as they would.
Result Refine(const Level& level, std::vector<Label> start, bool settled, Tally& tally) {
  Partition partition(std::move(start), level.volumes());
  if (!settled) MoveNodes(level, partition, tally);
  const Grouping parts = Parts(level, partition, tally);
  if (parts.count == level.nodes()) {
    // A user with followers may move though neither they nor any follower would alone.
    if (settled) return Refine(level, partition.labels(), /*settled=*/false, tally);
    return {partition, level.Cut(partition.labels())};
  }

  const Grouping communities = GroupByLabel(partition.labels());
  std::vector<Label> coarse_start(parts.count);
  for (uint32_t node = 0; node < level.nodes(); ++node) {
    coarse_start[parts.group_of[node]] = communities.group_of[node];
  }
  const Result coarse =
      Refine(Level(level, parts), std::move(coarse_start), /*settled=*/false, tally);

  std::vector<Label> labels(level.nodes());
  for (uint32_t node = 0; node < level.nodes(); ++node)
    labels[node] = coarse.partition[parts.group_of[node]];
  partition = Partition(std::move(labels), level.volumes());
  const int64_t cut = coarse.cut - MoveNodes(level, partition, tally);
  return {std::move(partition), cut};
}

// The better of refining `start` and, on a small graph, starting afresh.
Result Search(const Level& level, std::vector<Label> start) {
  Tally tally;
  tally.Reserve(level.nodes());
  Result refined =
      Refine(level, std::move(start), /*settled=*/level.links() >= kRestartBelow, tally);
  if (level.links() >= kRestartBelow) return refined;
  Result fresh = Refine(level, Identity(level.nodes()), /*settled=*/false, tally);
  const auto loss = [&](const Result& one) {
    return one.cut * level.links() + one.partition.expected();
  };
  return std::move(loss(fresh) < loss(refined) ? fresh : refined);
}

// For each node, the first node whose leader has the same label.
std::vector<uint32_t> FirstAlike(std::span<const Folding::Node> nodes, const Partition& partition) {
  thread_local std::vector<uint32_t> first;  // By label.
  first.resize(std::max(first.size(), partition.labels().size()));
  std::vector<uint32_t> alike(nodes.size());
  for (size_t node = nodes.size(); node-- > 0;) {
    alike[node] = partition[nodes[node].leader];
    first[alike[node]] = node;
  }
  for (uint32_t& label : alike) label = first[label];
  return alike;
}

// For each new community, the old one whose label it takes over, or Tally::kNoLabel. It votes by
// the method of Boyer and Moore, and of several that claim a label the one with the widest lead
// gets it.
std::vector<uint32_t> Heirs(std::span<const Folding::Node> nodes, std::span<const uint32_t> old_of,
                            std::span<const uint32_t> new_of) {
  std::vector<uint32_t> claims(nodes.size(), Tally::kNoLabel);
  std::vector<int64_t> leads(nodes.size(), -1);
  for (size_t node = 0; node < nodes.size(); ++node) {
    const int64_t votes = nodes[node].volume.out + nodes[node].volume.in;
    int64_t& lead = leads[new_of[node]];
    lead += claims[new_of[node]] == old_of[node] ? votes : -votes;
    if (lead >= 0) continue;
    lead = -lead;
    claims[new_of[node]] = old_of[node];
  }
  std::vector<uint32_t> heirs(nodes.size(), Tally::kNoLabel);  // By old community.
  for (uint32_t community = 0; community < claims.size(); ++community) {
    if (claims[community] == Tally::kNoLabel) continue;
    uint32_t& heir = heirs[claims[community]];
    uint32_t loser = community;
    if (heir == Tally::kNoLabel || leads[community] > leads[heir]) std::swap(heir, loser);
    if (loser != Tally::kNoLabel) claims[loser] = Tally::kNoLabel;
  }
  return claims;
}

// `label_of` gives the users' label for each of the nodes' communities.
void CountBridges(const Level& level, std::span<const Label> community_of,
                  std::span<const Label> label_of, Bridges& bridges) {
  bridges = {};
  for (uint32_t node = 0; node < level.nodes(); ++node) {
    const Label own = community_of[node];
    for (const auto [other, links] : level.arcs(node)) {
      if (community_of[other] > own)
        bridges.Add(label_of[own], label_of[community_of[other]], static_cast<int32_t>(links));
    }
  }
}

}  // namespace

int64_t Optimise(const Graph& graph, Users users, Draws draws, Partition& partition,
                 Bridges& bridges, std::vector<UserId>& moved) {
  thread_local Folding folding;
  folding.Build(graph, users, draws);
  const std::span<const Folding::Node> nodes = folding.nodes();
  const std::vector<uint32_t> old_of = FirstAlike(nodes, partition);
  const Level level(graph, folding);
  const auto [best, cut] = Search(level, {old_of.begin(), old_of.begin() + level.nodes()});
  // A node without arcs is a community already.
  std::vector<uint32_t> new_of = Identity(nodes.size());
  std::ranges::copy(best.labels(), new_of.begin());

  std::vector<Label> labels = Heirs(nodes, old_of, new_of);
  for (Label& label : labels) {
    if (label != Tally::kNoLabel) label = partition[nodes[label].leader];
  }
  const auto relabel = [&](UserId user, Label label) {
    if (partition[user] == label) return;
    partition.Move(user, VolumeOf(graph.degrees(user)), label);
    moved.push_back(user);
  };
  for (size_t node = 0; node < nodes.size(); ++node) {
    Label& label = labels[new_of[node]];
    if (label == Tally::kNoLabel) label = partition.LabelApart(nodes[node].leader);
    relabel(nodes[node].leader, label);
  }
  for (const auto [user, leader] : folding.followers()) relabel(user, partition[leader]);
  CountBridges(level, best.labels(), labels, bridges);
  return cut;
}

}  // namespace linkloop
