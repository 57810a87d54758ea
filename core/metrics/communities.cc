#include "core/metrics/communities.h"

#include <algorithm>
#include <utility>

#include "core/metrics/community/level.h"
#include "core/metrics/community/optimise.h"
#include "core/metrics/community_links.h"
#include "core/sort.h"

namespace linkloop {
namespace {

// A user is looked at again after one reason for each so many neighbours. That spreads the cost of
// a hub over the changes that touch it.
constexpr uint32_t kNeighboursPerReason = 16;
constexpr uint32_t kQueued = ~uint32_t{0};

// A merge must gain one link for each so many link ends in the smaller community. Only a search can
// undo it, so merging on the strength of a stray link would bar a better merge later.
constexpr int64_t kEndsPerGain = 128;

}  // namespace

void Communities::Update(const Graph& graph, const Change& change) {
  while (labels().size() < graph.users()) partition_.AddNode();
  unrest_.resize(graph.users());
  moved_.clear();
  for (const Touch& touch : change.touched()) {
    if (touch.before.out + touch.before.in == 0) linked_.push_back(touch.user);
  }
  PlaceNewLeaves(graph, change);
  FollowLinks(graph, change);
  MoveUnsettled(graph);
  if (change.batch().reoptimise) {
    Reoptimise(graph);
  } else {
    MergeAcross(graph, change.batch().added);
  }
  SortDistinct(moved_);
  ++step_;
}

// Most newcomers have one neighbour. Joining them before the link is counted spares a move.
void Communities::PlaceNewLeaves(const Graph& graph, const Change& change) {
  for (UserId user = change.first_arrival(); user < graph.users(); ++user) {
    const Users neighbours = graph.neighbours(user);
    if (neighbours.size() != 1 || partition_[neighbours.front()] == partition_[user]) continue;
    partition_.Move(user, {}, partition_[neighbours.front()]);
    moved_.push_back(user);
  }
}

// A new link to another community is a reason to move, and so is any lost link.
void Communities::FollowLinks(const Graph& graph, const Change& change) {
  for (const Touch& touch : change.touched()) {
    partition_.Resize(touch.user, VolumeOf(touch.before), VolumeOf(graph.degrees(touch.user)));
    for (const LinkEnd end : change.ends(touch)) {
      const bool inside = partition_[end.other()] == partition_[touch.user];
      if (end.direction() == kLinksTo) {
        const int32_t links = end.added() ? 1 : -1;
        inside_ += inside ? links : 0;
        bridges_.Add(partition_[touch.user], partition_[end.other()], links);
      }
      if (!inside || !end.added()) Unsettle(graph, touch.user);
    }
  }
}

void Communities::Unsettle(const Graph& graph, UserId user) {
  uint32_t& unrest = unrest_[user];
  if (unrest == kQueued) return;
  if (size_t{++unrest} * kNeighboursPerReason < graph.neighbours(user).size()) return;
  unrest = kQueued;
  unsettled_.push_back(user);
}

void Communities::MoveUnsettled(const Graph& graph) {
  tally_.Reserve(graph.users());
  while (!unsettled_.empty()) {
    // Newcomers go first: they join their contacts, who then seldom have cause to move.
    std::vector<UserId> queue = std::exchange(unsettled_, {});
    std::ranges::reverse(queue);
    for (size_t i = 0; i < queue.size(); ++i) {
      if (i + 4 < queue.size()) __builtin_prefetch(graph.neighbours(queue[i + 4]).data());
      MoveIfBetter(graph, queue[i]);
    }
  }
}

void Communities::MoveIfBetter(const Graph& graph, UserId user) {
  unrest_[user] = 0;
  const Users neighbours = graph.neighbours(user);
  const Volume volume = VolumeOf(graph.degrees(user));
  // Someone with one neighbour is never better off apart from them.
  Choice choice = {.label = 0, .links_gained = volume.out + volume.in};
  Arc only = {};
  std::span<const Arc> tally(&only, 1);
  if (neighbours.size() == 1) {
    choice.label = partition_[neighbours.front()];
    only = {choice.label, volume.out + volume.in};
  } else {
    tally = tally_.CountByCommunity(neighbours.size(), [&](auto add) {
      ForEachNeighbour(graph, user,
                       [&](UserId other, uint32_t links) { add(partition_[other], links); });
    });
    choice = partition_.Choose(user, volume, tally, graph.links());
  }
  if (choice.label == partition_[user]) return;
  bridges_.Move(partition_[user], choice.label, tally);
  partition_.Move(user, volume, choice.label);
  inside_ += choice.links_gained;
  moved_.push_back(user);
  for (const UserId other : neighbours) {
    if (partition_[other] != choice.label) Unsettle(graph, other);
  }
}

void Communities::MergeAcross(const Graph& graph, std::span<const Link> added) {
  for (const auto [source, target] : added) {
    const Label a = partition_[source];
    const Label b = partition_[target];
    if (a == b) continue;
    const UserId in_smaller = partition_.LinkEnds(a) < partition_.LinkEnds(b) ? source : target;
    const int64_t links = graph.links();
    const int64_t least_gain = links * partition_.LinkEnds(partition_[in_smaller]) / kEndsPerGain;
    if (partition_.MergeGain(a, b, bridges_.between(a, b), links) > least_gain)
      MovePieceIfBetter(graph, in_smaller);
  }
}

// The piece is all who are connected to `first` within their community. That is the whole
// community, unless moves or lost links have cut it in two. It moves as one node would.
void Communities::MovePieceIfBetter(const Graph& graph, UserId first) {
  const Label from = partition_[first];
  in_piece_.resize(graph.users());
  in_piece_[first] = true;
  std::vector<UserId> piece = {first};
  std::vector<Arc> leaving;
  Volume volume;
  // NOLINTNEXTLINE(modernize-loop-convert): the piece grows meanwhile.
  for (size_t next = 0; next < piece.size(); ++next) {
    volume += VolumeOf(graph.degrees(piece[next]));
    ForEachNeighbour(graph, piece[next], [&](UserId other, uint32_t links) {
      if (partition_[other] != from) {
        leaving.push_back({partition_[other], links});
      } else if (!in_piece_[other]) {
        in_piece_[other] = true;
        piece.push_back(other);
      }
    });
  }
  for (const UserId user : piece) in_piece_[user] = false;

  const auto tally = tally_.Count([&](auto add) {
    for (const auto [label, links] : leaving) add(label, links);
  });
  const Choice choice = partition_.Choose(first, volume, tally, graph.links());
  if (choice.label == from) return;
  bridges_.Move(from, choice.label, tally);
  for (const UserId user : piece)
    partition_.Move(user, VolumeOf(graph.degrees(user)), choice.label);
  inside_ += choice.links_gained;
  moved_.insert(moved_.end(), piece.begin(), piece.end());
}

void Communities::Reoptimise(const Graph& graph) {
  if (std::ranges::adjacent_find(linked_, std::greater_equal()) != linked_.end())
    SortDistinct(linked_);
  std::erase_if(linked_, [&](UserId user) { return graph.neighbours(user).empty(); });
  for (const UserId user : linked_) unrest_[user] = 0;
  const Draws draws = chance_.For(Purpose::kCommunities, step_);
  inside_ = graph.links() - Optimise(graph, linked_, draws, partition_, bridges_, moved_);
}

void Communities::Measure(const Graph& graph, Readings& readings) const {
  readings["communities"] = static_cast<double>(partition_.count());
  const int64_t links = graph.links();
  SetRatio(readings, "modularity", inside_ * links - partition_.expected(), links * links);
  SetModularityComplement(readings, inside_, partition_.expected(), links);
}

void Communities::Keep(const Graph& graph, State& state) {
  std::vector<Volume> volumes(state.restoring() ? graph.users() : 0);
  for (UserId user = 0; user < volumes.size(); ++user)
    volumes[user] = VolumeOf(graph.degrees(user));
  partition_.Keep(state, volumes);
  state.Keep("step", step_);
  state.Keep("inside", inside_);
  state.Keep("unrest", unrest_);
  state.Keep("linked", linked_);
  if (!state.restoring()) return;
  bridges_ = {};
  for (UserId user = 0; user < graph.users(); ++user) {
    for (const UserId contact : graph.out(user))
      bridges_.Add(partition_[user], partition_[contact], 1);
  }
}

}  // namespace linkloop
