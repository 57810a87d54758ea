#include "core/metrics/community/optimise.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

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

// A random order of the nodes, in runs of consecutive ones for the sake of the cache.
std::vector<uint32_t> VisitingOrder(uint32_t nodes, Draws draws) {
  const uint32_t run = std::clamp<uint32_t>(nodes / 1024, 1, 16);
  std::vector<uint32_t> runs = Identity((nodes + run - 1) / run);
  for (uint32_t i = 1; i < runs.size(); ++i) std::swap(runs[i], runs[draws.Below(i + 1, i)]);
  std::vector<uint32_t> order;
  order.reserve(nodes);
  for (const uint32_t index : runs) {
    for (uint32_t node = index * run; node < std::min(nodes, (index + 1) * run); ++node) {
      order.push_back(node);
    }
  }
  return order;
}

// Moves the nodes of `queue` in turn, and after them the neighbours whom a move may have unsettled.
void MoveNodes(const Level& level, std::vector<uint32_t> queue, Partition& partition,
               Tally& tally) {
  const Label* const labels = partition.labels().data();
  std::vector<uint8_t> waiting(level.nodes());
  for (const uint32_t node : queue) waiting[node] = 1;
  std::vector<uint32_t> next;
  for (; !queue.empty(); queue.swap(next), next.clear()) {
    for (const uint32_t node : queue) {
      waiting[node] = 0;
      uint32_t all = 0;
      uint32_t inside = 0;
      for (const Level::Arc arc : level.arcs(node)) {
        all += arc.links;
        inside += arc.links * (labels[arc.node] == labels[node] ? 1 : 0);
      }
      if (partition.Settled(node, level.volumes()[node], inside, all - inside, level.links()))
        continue;
      tally.Count([&](auto add) {
        for (const Level::Arc arc : level.arcs(node)) add(labels[arc.node], arc.links);
      });
      if (!partition.Improve(node, level.volumes()[node], tally, level.links())) continue;
      for (const Level::Arc arc : level.arcs(node)) {
        if (waiting[arc.node] != 0 || labels[arc.node] == labels[node]) continue;
        waiting[arc.node] = 1;
        next.push_back(arc.node);
      }
    }
  }
}

// Lets each node that is still alone join the best part within its own community.
Grouping Parts(const Level& level, const std::vector<uint32_t>& order, const Partition& partition,
               Tally& tally) {
  Partition parts(Identity(level.nodes()), level.volumes());
  for (const uint32_t node : order) {
    if (!parts.alone(node)) continue;
    tally.Count([&](auto add) {
      for (const Level::Arc arc : level.arcs(node)) {
        if (partition[arc.node] == partition[node]) add(parts[arc.node], arc.links);
      }
    });
    parts.Improve(node, level.volumes()[node], tally, level.links());
  }
  return GroupByLabel(parts.labels());
}

Partition Refine(const Level& level, std::vector<Label> start, Draws draws, Tally& tally) {
  const std::vector<uint32_t> order = VisitingOrder(level.nodes(), draws);
  Partition partition(std::move(start), level.volumes());
  MoveNodes(level, order, partition, tally);
  if (partition.count() == level.nodes()) return partition;
  const Grouping parts = Parts(level, order, partition, tally);
  if (parts.count == level.nodes()) return partition;

  const Grouping communities = GroupByLabel(partition.labels());
  std::vector<Label> coarse_start(parts.count);
  for (uint32_t node = 0; node < level.nodes(); ++node) {
    coarse_start[parts.group_of[node]] = communities.group_of[node];
  }
  const Partition coarse =
      Refine(Level(level, parts), std::move(coarse_start), draws.For(level.nodes()), tally);

  std::vector<Label> labels(level.nodes());
  for (uint32_t node = 0; node < level.nodes(); ++node) labels[node] = coarse[parts.group_of[node]];
  partition = Partition(std::move(labels), level.volumes());
  MoveNodes(level, order, partition, tally);
  return partition;
}

// The user whose community each user will share. Someone with one neighbour is never better off
// apart from them, and on Twitter that is most users.
std::vector<UserId> Anchors(const Graph& graph) {
  std::vector<UserId> anchors(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    const Users neighbours = graph.neighbours(user);
    anchors[user] = neighbours.size() == 1 ? neighbours[0] : user;
    if (anchors[user] < user && anchors[anchors[user]] == user)
      anchors[anchors[user]] = anchors[user];
  }
  return anchors;
}

// A node for each anchor with their followers. Those who are linked to no other anchor are a
// community already, and stay out of the way together in the first node.
Grouping Nodes(const Graph& graph, const std::vector<UserId>& anchors) {
  Grouping nodes{std::vector<uint32_t>(graph.users()), 1};
  for (UserId user = 0; user < graph.users(); ++user) {
    const auto is_apart = [&](UserId other) { return anchors[other] != user; };
    if (anchors[user] == user && std::ranges::any_of(graph.neighbours(user), is_apart)) {
      nodes.group_of[user] = nodes.count++;
    }
  }
  for (UserId user = 0; user < graph.users(); ++user)
    nodes.group_of[user] = nodes.group_of[anchors[user]];
  return nodes;
}

// Renames the communities after the majority (Boyer and Moore) of their members' earlier labels.
// Of several that claim a label, the one with the widest lead gets it.
void InheritLabels(const std::vector<Label>& earlier, uint32_t bound, std::vector<Label>& labels) {
  struct Vote {
    Label label = 0;
    int32_t lead = -1;  // Stays so for a label that is not in use.
  };
  std::vector<Vote> votes(bound);
  for (size_t user = 0; user < labels.size(); ++user) {
    Vote& vote = votes[labels[user]];
    if (vote.lead <= 0) vote = {earlier[user], 0};
    vote.lead += vote.label == earlier[user] ? 1 : -1;
  }
  constexpr Label kNobody = std::numeric_limits<Label>::max();
  std::vector<Label> heir(labels.size(), kNobody);
  for (Label community = 0; community < bound; ++community) {
    if (votes[community].lead < 0) continue;
    Label& claimant = heir[votes[community].label];
    if (claimant == kNobody || votes[claimant].lead < votes[community].lead) claimant = community;
  }
  Label spare = 0;
  for (Label community = 0; community < bound; ++community) {
    if (votes[community].lead < 0 || heir[votes[community].label] == community) continue;
    while (heir[spare] != kNobody) ++spare;
    votes[community].label = spare++;
  }
  for (Label& label : labels) label = votes[label].label;
}

}  // namespace

Optimum Optimise(const Graph& graph, const std::vector<Label>& present, Draws draws) {
  const std::vector<UserId> anchors = Anchors(graph);
  const Grouping nodes = Nodes(graph, anchors);
  const Level level(graph, nodes);

  // Each node starts under the number of the first node that is in its community at present.
  std::vector<Label> start(nodes.count);
  std::vector<uint32_t> first_node(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    const uint32_t node = nodes.group_of[user];
    if (anchors[user] != user || node == 0) continue;
    if (first_node[present[user]] == 0) first_node[present[user]] = node;
    start[node] = first_node[present[user]];
  }

  Tally tally;
  tally.Reserve(nodes.count);
  Partition best = Refine(level, std::move(start), draws.For(0), tally);
  int64_t cut = level.Cut(best.labels());
  if (graph.links() < kRestartBelow) {
    Partition restart = Refine(level, Identity(nodes.count), draws.For(1), tally);
    const int64_t restart_cut = level.Cut(restart.labels());
    if ((cut - restart_cut) * level.links() > restart.expected() - best.expected()) {
      best = std::move(restart);
      cut = restart_cut;
    }
  }

  std::vector<Label> labels(graph.users());
  uint32_t bound = nodes.count;
  for (UserId user = 0; user < graph.users(); ++user) {
    const uint32_t node = nodes.group_of[user];
    if (anchors[user] == user) labels[user] = node == 0 ? bound++ : best[node];
  }
  for (UserId user = 0; user < graph.users(); ++user) labels[user] = labels[anchors[user]];
  InheritLabels(present, bound, labels);
  return {std::move(labels), cut};
}

}  // namespace linkloop
