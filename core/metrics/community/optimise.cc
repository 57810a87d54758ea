#include "core/metrics/community/optimise.h"

#include <algorithm>
#include <numeric>
#include <utility>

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
// Returns by how many links that shrinks the cut.
int64_t MoveNodes(const Level& level, std::vector<uint32_t> queue, Partition& partition,
                  Tally& tally) {
  const Label* const labels = partition.labels().data();
  std::vector<uint8_t> waiting(level.nodes());
  for (const uint32_t node : queue) waiting[node] = 1;
  std::vector<uint32_t> next;
  int64_t saved = 0;
  for (; !queue.empty(); queue.swap(next), next.clear()) {
    for (const uint32_t node : queue) {
      waiting[node] = 0;
      uint32_t all = 0;
      uint32_t inside = 0;
      for (const Arc arc : level.arcs(node)) {
        all += arc.links;
        inside += arc.links * (labels[arc.node] == labels[node] ? 1 : 0);
      }
      if (partition.Settled(node, level.volumes()[node], inside, all - inside, level.links()))
        continue;
      const auto sums = tally.Count([&](auto add) {
        for (const Arc arc : level.arcs(node)) add(labels[arc.node], arc.links);
      });
      const auto gained = partition.Improve(node, level.volumes()[node], sums, level.links());
      if (!gained) continue;
      saved += *gained;
      for (const Arc arc : level.arcs(node)) {
        if (waiting[arc.node] != 0 || labels[arc.node] == labels[node]) continue;
        waiting[arc.node] = 1;
        next.push_back(arc.node);
      }
    }
  }
  return saved;
}

// Lets each node that is still alone join the best part within its own community.
Grouping Parts(const Level& level, const std::vector<uint32_t>& order, const Partition& partition,
               Tally& tally) {
  Partition parts(Identity(level.nodes()), level.volumes());
  for (const uint32_t node : order) {
    if (!parts.alone(node)) continue;
    const auto sums = tally.Count([&, own = partition[node]](auto add) {
      for (const Arc arc : level.arcs(node))
        add(parts[arc.node], arc.links * (partition[arc.node] == own ? 1 : 0));
    });
    parts.Improve(node, level.volumes()[node], sums, level.links());
  }
  return GroupByLabel(parts.labels());
}

struct Result {
  Partition partition;
  int64_t cut;
};

// `settled` says that single nodes have already moved as they would.
Result Refine(const Level& level, std::vector<Label> start, bool settled, Draws draws,
              Tally& tally) {
  const std::vector<uint32_t> order = VisitingOrder(level.nodes(), draws);
  Partition partition(std::move(start), level.volumes());
  if (!settled) MoveNodes(level, order, partition, tally);
  const Grouping parts = Parts(level, order, partition, tally);
  if (parts.count == level.nodes()) return {partition, level.Cut(partition.labels())};

  const Grouping communities = GroupByLabel(partition.labels());
  std::vector<Label> coarse_start(parts.count);
  for (uint32_t node = 0; node < level.nodes(); ++node) {
    coarse_start[parts.group_of[node]] = communities.group_of[node];
  }
  const Result coarse = Refine(Level(level, parts), std::move(coarse_start), /*settled=*/false,
                               draws.For(level.nodes()), tally);

  std::vector<Label> labels(level.nodes());
  for (uint32_t node = 0; node < level.nodes(); ++node)
    labels[node] = coarse.partition[parts.group_of[node]];
  partition = Partition(std::move(labels), level.volumes());
  const int64_t cut = coarse.cut - MoveNodes(level, order, partition, tally);
  return {std::move(partition), cut};
}

// The entry of `users` whose community each will share. Someone with one neighbour is never better
// off apart from them, and on Twitter that is most users.
std::vector<uint32_t> Anchors(const Graph& graph, Users users, std::span<const uint32_t> entry_of) {
  std::vector<uint32_t> anchors(users.size());
  for (uint32_t i = 0; i < users.size(); ++i) {
    const Users neighbours = graph.neighbours(users[i]);
    const uint32_t anchor = anchors[i] = neighbours.size() == 1 ? entry_of[neighbours[0]] : i;
    if (anchor < i && anchors[anchor] == i) anchors[anchor] = anchor;  // A pair on their own.
  }
  return anchors;
}

// A node for each anchor with their followers. Those who are linked to no other anchor are a
// community already, and stay out of the way together in node 0.
Grouping Nodes(const Graph& graph, Users users, std::span<const uint32_t> entry_of,
               const std::vector<uint32_t>& anchors) {
  Grouping nodes{std::vector<uint32_t>(users.size()), 1};
  for (uint32_t i = 0; i < users.size(); ++i) {
    const auto is_apart = [&](UserId other) { return anchors[entry_of[other]] != i; };
    if (anchors[i] == i && std::ranges::any_of(graph.neighbours(users[i]), is_apart)) {
      nodes.group_of[i] = nodes.count++;
    }
  }
  for (uint32_t i = 0; i < users.size(); ++i) nodes.group_of[i] = nodes.group_of[anchors[i]];
  return nodes;
}

// The better of refining `start` and, on a small graph, starting afresh.
Result Search(const Level& level, std::vector<Label> start, Draws draws) {
  Tally tally;
  tally.Reserve(level.nodes());
  Result refined = Refine(level, std::move(start), /*settled=*/level.links() >= kRestartBelow,
                          draws.For(0), tally);
  if (level.links() >= kRestartBelow) return refined;
  Result fresh = Refine(level, Identity(level.nodes()), /*settled=*/false, draws.For(1), tally);
  const auto loss = [&](const Result& one) {
    return one.cut * level.links() + one.partition.expected();
  };
  return std::move(loss(fresh) < loss(refined) ? fresh : refined);
}

}  // namespace

Optimum Optimise(const Graph& graph, Users users, const Partition& present, Draws draws) {
  thread_local std::vector<uint32_t> by_user;  // First each user's entry, then their node.
  if (by_user.size() < graph.users()) by_user.resize(graph.users());
  for (uint32_t i = 0; i < users.size(); ++i) by_user[users[i]] = i;
  const std::vector<uint32_t> anchors = Anchors(graph, users, by_user);
  const Grouping nodes = Nodes(graph, users, by_user, anchors);

  // Each node starts under the number of the first node that is in its community at present.
  std::vector<Label> start(nodes.count);
  std::vector<UserId> leaders;
  thread_local std::vector<uint32_t> first_node;  // By label.
  if (first_node.size() < graph.users()) first_node.resize(graph.users());
  for (uint32_t i = 0; i < users.size(); ++i) {
    const uint32_t node = by_user[users[i]] = nodes.group_of[i];
    if (anchors[i] == i && node > 0) leaders.push_back(users[i]);
  }
  for (auto node = static_cast<uint32_t>(leaders.size()); node > 0; --node)
    first_node[present[leaders[node - 1]]] = node;
  for (uint32_t node = 1; node < nodes.count; ++node)
    start[node] = first_node[present[leaders[node - 1]]];
  const auto [best, cut] =
      Search(Level(graph, users, nodes, leaders, by_user), std::move(start), draws);

  Grouping communities{std::vector<uint32_t>(users.size()), nodes.count};
  std::vector<uint32_t>& group_of = communities.group_of;
  for (uint32_t i = 0; i < users.size(); ++i) {
    const uint32_t node = nodes.group_of[i];
    if (anchors[i] == i) group_of[i] = node == 0 ? communities.count++ : best[node];
  }
  for (uint32_t i = 0; i < users.size(); ++i) group_of[i] = group_of[anchors[i]];
  return {std::move(communities), cut};
}

}  // namespace linkloop
