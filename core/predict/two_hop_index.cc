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

void TwoHopIndex::Numbering::Reset(uint32_t users) {
  for (const UserId user : this->users()) number_[user] = 0;
  size_ = 0;
  number_.resize(users);
  users_.resize(users + 1);  // Add() writes an entry before it decides to keep it.
}

void TwoHopIndex::Build(const Graph& graph, Users audience, const TwoHopRule& rule) {
  contact_numbers_.Reset(graph.users());
  for (const UserId user : audience) {
    for (const UserId contact : graph.side(user, rule.contacts)) contact_numbers_.Add(contact);
  }
  CollectPaths(graph, rule);
  RankTargets();
  ListByRank();
  if (!rule.over_union) return;
  sizes_.resize(RoundUp(targets(), 64));
  for (uint32_t rank = 0; rank < targets(); ++rank) {
    sizes_[rank] = static_cast<double>(graph.side(targets_[rank], rule.inward).size());
  }
}

// Until ListByRank() divides them, all of a contact's targets count as its tail.
void TwoHopIndex::CollectPaths(const Graph& graph, const TwoHopRule& rule) {
  contacts_.clear();
  size_t paths = 0;
  for (const UserId user : contact_numbers_.users()) {
    const auto size = static_cast<uint32_t>(graph.side(user, rule.onward).size());
    contacts_.push_back({.weight = rule.weight(graph, user), .tail_size = size});
    paths += size;
  }
  target_numbers_.Reset(graph.users());
  reached_.assign(std::min<size_t>(paths, graph.users()), {});
  steps_.resize(paths);
  uint32_t* step = steps_.data();
  for (size_t i = 0; i < contacts_.size(); ++i) {
    const double weight = contacts_[i].weight;
    for (const UserId target : graph.side(contact_numbers_.users()[i], rule.onward)) {
      Reached& reached = reached_[*step++ = target_numbers_.Add(target)];
      reached.potential += weight;
      ++reached.paths;
    }
  }
}

void TwoHopIndex::RankTargets() {
  const Users users = target_numbers_.users();
  std::vector<uint64_t> keys(users.size());  // Complemented bits of the potential, then the number.
  for (uint32_t number = 0; number < users.size(); ++number) {
    const uint32_t above =
        std::bit_cast<uint32_t>(static_cast<float>(reached_[number].potential)) + 2;
    keys[number] = uint64_t{~above} << 32 | number;
  }
  Sort(keys);
  targets_.resize(users.size());
  potentials_.resize(users.size());
  uint32_t paths = 0;
  for (uint32_t rank = 0; rank < users.size(); ++rank) {
    const auto number = static_cast<uint32_t>(keys[rank]);
    targets_[rank] = users[number];
    potentials_[rank] = std::bit_cast<float>(~static_cast<uint32_t>(keys[rank] >> 32));
    reached_[number].rank = rank;
    paths += std::exchange(reached_[number].paths, paths);  // Now where its paths will start.
  }
}

// A counting sort of the paths by rank, and then a stable one by contact.
void TwoHopIndex::ListByRank() {
  by_target_.resize(steps_.size());
  const uint32_t* step = steps_.data();
  size_t size = 0;
  for (uint32_t number = 0; number < contacts_.size(); ++number) {
    Contact& contact = contacts_[number];
    uint32_t in_head = 0;
    for (const uint32_t* const end = step + contact.tail_size; step < end; ++step) {
      Reached& reached = reached_[*step];
      by_target_[reached.paths++] = number;
      in_head += reached.rank < kHead ? 1 : 0;
    }
    contact.head = size;
    contact.head_size = RoundUp(in_head, kBlock);
    contact.tail_size = RoundUp(contact.tail_size - in_head, kBlock);
    size += contact.head_size + contact.tail_size;
  }

  ranks_.resize(size);
  for (size_t i = 0; i < size; ++i) ranks_[i] = targets() + i % kBlock;
  std::vector<uint32_t*> next(contacts_.size());
  uint32_t path = 0;
  for (uint32_t rank = 0; rank < targets(); ++rank) {
    if (rank == 0 || rank == kHead) {
      for (size_t i = 0; i < next.size(); ++i) {
        next[i] = ranks_.data() + contacts_[i].head + (rank == 0 ? 0 : contacts_[i].head_size);
      }
    }
    const uint32_t end = reached_[target_numbers_[targets_[rank]]].paths;
    for (; path < end; ++path) *next[by_target_[path]]++ = rank;
  }
}

uint32_t TwoHopIndex::Reaching(double sum) const {
  return std::ranges::partition_point(potentials_, [sum](float most) { return most >= sum; }) -
         potentials_.begin();
}

}  // namespace linkloop
