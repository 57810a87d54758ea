#include "core/metrics/community/folding.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace linkloop {

void Folding::Build(const Graph& graph, Users users, Draws draws) {
  if (node_of_.size() < graph.users()) node_of_.resize(graph.users());
  Split(graph, users);
  Fold(graph);
  Order(draws);
}

// Each user is written to both lists and kept in one, since a branch would often be mispredicted.
void Folding::Split(const Graph& graph, Users users) {
  unordered_.resize(users.size());
  followers_.resize(users.size());
  uint32_t nodes = 0;
  uint32_t followers = 0;
  for (const UserId user : users) {
    const auto neighbours = static_cast<uint32_t>(graph.neighbours(user).size());
    const uint32_t follows = neighbours == 1 ? 1 : 0;
    unordered_[nodes] = {user, neighbours, VolumeOf(graph.degrees(user))};
    followers_[followers].user = user;
    node_of_[user] = nodes | (follows * kFolded);
    nodes += 1 - follows;
    followers += follows;
  }
  unordered_.resize(nodes);
  followers_.resize(followers);
}

void Folding::Fold(const Graph& graph) {
  for (Follower& follower : followers_) follower.leader = graph.neighbours(follower.user).front();
  for (Follower& follower : followers_) {
    const Volume volume = VolumeOf(graph.degrees(follower.user));
    if (node_of_[follower.leader] == kFolded) {  // The first of a pair on their own leads it.
      follower.leader = follower.user;
      node_of_[follower.user] = unordered_.size();
      unordered_.push_back({follower.user, 1, volume});
      continue;
    }
    Node& node = unordered_[node_of_[follower.leader]];
    --node.arcs;
    node.volume += volume;
  }
}

// A counting sort. It takes the nodes in shuffled runs, which keeps neighbours near in the cache.
void Folding::Order(Draws draws) {
  constexpr uint32_t kClasses = 64;
  const auto class_of = [](const Node& node) {
    return node.arcs == 0 ? kClasses - 1 : std::min(node.arcs - 1, kClasses - 2);
  };
  std::array<uint32_t, kClasses> next{};
  for (const Node& node : unordered_) ++next[class_of(node)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  with_arcs_ = next.back();

  const size_t length = std::clamp<size_t>(unordered_.size() / 1024, 1, 64);
  std::vector<std::span<const Node>> runs;
  for (std::span<const Node> rest = unordered_; !rest.empty();) {
    const size_t size = std::min(length, rest.size());
    runs.push_back(rest.first(size));
    rest = rest.subspan(size);
    std::swap(runs.back(), runs[draws.Below(runs.size(), runs.size())]);
  }
  nodes_.resize(unordered_.size());
  for (const std::span<const Node> run : runs) {
    for (const Node& node : run) {
      const uint32_t place = next[class_of(node)]++;
      node_of_[node.leader] = place;
      nodes_[place] = node;
    }
  }
}

}  // namespace linkloop
