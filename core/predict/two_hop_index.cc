#include "core/predict/two_hop_index.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/sort.h"

namespace linkloop {
namespace {

uint32_t RoundUp(uint32_t count, uint32_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace

void TwoHopIndex::Build(const Graph& graph, Users audience, const TwoHopRule& rule) {
  marks_.Reserve(graph.users());
  contact_numbers_.resize(graph.users());
  reached_.resize(graph.users());
  CollectContacts(graph, audience, rule);
  RankTargets(graph, rule);
  dense_parts_ = CountDenseParts(graph, audience, rule);
  ListByRank(graph, rule);
  if (dense()) MakeHeadSets();
  if (!rule.over_union) return;
  sizes_.resize(RoundUp(targets(), 64));
  for (uint32_t rank = 0; rank < targets(); ++rank) {
    sizes_[rank] = static_cast<double>(graph.side(targets_[rank], rule.inward).size());
  }
}

// Each contact gets room for its targets and their padding.
void TwoHopIndex::CollectContacts(const Graph& graph, Users audience, const TwoHopRule& rule) {
  for (const UserId user : contact_users_) contact_numbers_[user] = 0;
  contact_users_.clear();
  contacts_.assign(1, {});
  const UserMarks::Marker mark = marks_.marker();
  for (const UserId user : audience) {
    for (const UserId contact : graph.side(user, rule.contacts)) mark(contact);
  }
  paths_ = 0;
  size_t room = 0;
  marks_.Drain([&](UserId user, uint8_t /*bits*/) {
    const size_t size = graph.side(user, rule.onward).size();
    if (size == 0) return;
    contact_users_.push_back(user);
    contact_numbers_[user] = contacts_.size();
    contacts_.push_back({.weight = rule.weight(graph, user), .head = room});
    paths_ += size;
    room += RoundUp(size, kBlock) + kBlock;
  });
  ranks_.resize(std::max(ranks_.size(), room + 1));
}

void TwoHopIndex::RankTargets(const Graph& graph, const TwoHopRule& rule) {
  const UserMarks::Marker mark = marks_.marker();
  Reached* const reached = reached_.data();
  for (size_t i = 0; i < contact_users_.size(); ++i) {
    if (i + 8 < contact_users_.size())
      __builtin_prefetch(graph.side(contact_users_[i + 8], rule.onward).data());
    const double weight = contacts_[i + 1].weight;
    for (const UserId target : graph.side(contact_users_[i], rule.onward)) {
      reached[target].potential += weight;
      ++reached[target].paths;
      mark(target);
    }
  }
  std::vector<uint64_t> keys;  // Complemented bits of the potential, then the user.
  keys.reserve(std::min<size_t>(paths_, graph.users()));
  marks_.Drain([&](UserId user, uint8_t /*bits*/) {
    const uint32_t above = std::bit_cast<uint32_t>(static_cast<float>(reached[user].potential)) + 2;
    keys.push_back(uint64_t{~above} << 32 | user);
  });
  Sort(keys);
  targets_.resize(keys.size());
  hashes_.resize(keys.size());
  potentials_.resize(keys.size());
  for (size_t rank = 0; rank < keys.size(); ++rank) {
    targets_[rank] = static_cast<UserId>(keys[rank]);
    hashes_[rank] = graph.hash(targets_[rank]);
    potentials_[rank] = std::bit_cast<float>(~static_cast<uint32_t>(keys[rank] >> 32));
  }
}

// Only speed hangs on this. A part is dense if its sets spare the audience more than they cost.
uint32_t TwoHopIndex::CountDenseParts(const Graph& graph, Users audience,
                                      const TwoHopRule& rule) const {
  constexpr double kPathsAUse = 30;
  constexpr double kPathsASet = 50;
  const size_t stride = audience.size() / 128 + 1;
  double uses = 0;
  double paths = 0;
  for (size_t i = 0; i < audience.size(); i += stride) {
    for (const UserId contact : graph.side(audience[i], rule.contacts)) {
      uses += static_cast<double>(stride);
      paths += static_cast<double>(stride * graph.side(contact, rule.onward).size());
    }
  }
  const double cost = kPathsAUse * uses + kPathsASet * static_cast<double>(contacts_.size());
  uint32_t parts = 0;
  for (Users rest = targets_; !rest.empty(); ++parts) {
    const Users part = rest.first(std::min<size_t>(rest.size(), RankSet::kRanks));
    double links = 0;
    for (const UserId target : part) links += reached_[target].paths;
    if (paths * links / static_cast<double>(paths_) < cost + 4 * links) break;
    rest = rest.subspan(part.size());
  }
  return parts;
}

void TwoHopIndex::MakeHeadSets() {
  head_sets_.assign(dense_parts_ * contacts_.size(), {});
  for (size_t i = 1; i < contacts_.size(); ++i) {
    for (const uint32_t rank :
         std::span(ranks_).subspan(contacts_[i].head, contacts_[i].head_size)) {
      if (rank < targets())
        head_sets_[rank / RankSet::kRanks * contacts_.size() + i].Add(rank % RankSet::kRanks);
    }
  }
}

// A counting sort of the paths by rank. It leaves each target's `paths` at the end of its own.
void TwoHopIndex::GatherByTarget(const Graph& graph, const TwoHopRule& rule) {
  uint32_t paths = 0;
  for (const UserId target : targets_) paths += std::exchange(reached_[target].paths, paths);
  by_target_.resize(std::max(by_target_.size(), paths_));
  for (const UserId contact : contact_users_) {
    for (const UserId target : graph.side(contact, rule.onward))
      by_target_[reached_[target].paths++] = contact;
  }
}

// Where the round's contacts have most of the targets' links, the graph itself lists them by
// target.
void TwoHopIndex::ListByRank(const Graph& graph, const TwoHopRule& rule) {
  size_t links = 0;
  for (const UserId target : targets_) links += graph.side(target, rule.inward).size();
  const bool gathers = links > 3 * paths_;
  if (gathers) GatherByTarget(graph, rule);

  std::vector<uint32_t*> next(contacts_.size());
  for (size_t i = 1; i < next.size(); ++i) next[i] = &ranks_[contacts_[i].head];
  next[0] = &ranks_.back();
  // Paths are written a few hundred at a time, so that their cache misses overlap.
  std::array<std::pair<uint32_t, uint32_t>, 256> paths;
  size_t waiting = 0;
  const auto write = [&] {
    const std::span some(paths.data(), std::exchange(waiting, 0));
    for (const auto& [number, rank] : some) __builtin_prefetch(next[number]);
    for (const auto& [number, rank] : some) {
      *next[number] = rank;
      next[number] += number != 0 ? 1 : 0;
    }
  };
  const auto close = [&](uint32_t Contact::*part) {
    write();
    for (size_t i = 1; i < next.size(); ++i) {
      Contact& contact = contacts_[i];
      const uint32_t* const first = &ranks_[contact.head + contact.head_size];
      contact.*part = RoundUp(next[i] - first, kBlock);
      for (uint32_t pad = targets(); next[i] < first + contact.*part; ++pad) *next[i]++ = pad;
    }
  };
  const uint32_t* gathered = by_target_.data();
  for (uint32_t rank = 0; rank < targets(); ++rank) {
    if (rank == head()) close(&Contact::head_size);
    if (rank + 16 < targets() && !gathers) {
      graph.Prefetch(targets_[rank + 16]);
      __builtin_prefetch(graph.side(targets_[rank + 8], rule.inward).data());
    }
    const uint32_t end = std::exchange(reached_[targets_[rank]], {}).paths;
    const Users users = gathers ? Users(gathered, by_target_.data() + end)
                                : graph.side(targets_[rank], rule.inward);
    if (gathers) gathered += users.size();
    for (const UserId user : users) {
      paths[waiting++] = {contact_numbers_[user], rank};
      if (waiting == paths.size()) write();
    }
  }
  close(targets() > head() ? &Contact::tail_size : &Contact::head_size);
}

uint32_t TwoHopIndex::Reaching(double sum) const {
  return std::ranges::partition_point(potentials_, [sum](float most) { return most >= sum; }) -
         potentials_.begin();
}

}  // namespace linkloop
