#include "core/graph/graph.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>

#include "core/graph/change.h"

namespace linkloop {
namespace {

uint32_t Capacity(uint32_t size) { return size == 0 ? 0 : std::bit_ceil(size); }

// The position of the first user who is not below `user`. Newcomers belong at the end.
size_t Place(Users users, UserId user) {
  if (users.empty() || users.back() < user) return users.size();
  size_t first = 0;
  for (size_t length = users.size(); length > 1; length -= length / 2) {
    first += users[first + length / 2 - 1] < user ? length / 2 : 0;
  }
  return first;
}

}  // namespace

Relation Graph::relation(UserId user, UserId other) const {
  for (size_t index = 0; index < kRuns.size(); ++index) {
    const Users users = run(user, index);
    const size_t place = Place(users, other);
    if (place < users.size() && users[place] == other) return kRuns[index];
  }
  return 0;
}

void Graph::AddUsers(std::span<const uint64_t> hashes) {
  hashes_.insert(hashes_.end(), hashes.begin(), hashes.end());
  blocks_.resize(hashes_.size());
}

void Graph::Apply(const Change& change) {
  const size_t links = links_ + change.batch().added.size() - change.batch().removed.size();
  if (links > kMaxLinks) throw std::length_error("a network grew past 500 million links");
  links_ = static_cast<uint32_t>(links);
  for (const Touch& touch : change.touched()) {
    PlanEdits(touch.user, change.ends(touch));
    MakeEdits(blocks_[touch.user]);
  }
}

void Graph::PlanEdits(UserId user, std::span<const LinkEnd> ends) {
  for (std::vector<Edit>& edits : edits_) edits.clear();
  const UserId* const block = neighbours(user).data();
  for (size_t i = 0; i < ends.size();) {
    const UserId other = ends[i].other();
    const Relation before = relation(user, other);
    Relation after = before;
    for (; i < ends.size() && ends[i].other() == other; ++i) after ^= ends[i].direction();
    for (size_t index = 0; index < kRuns.size(); ++index) {
      if (kRuns[index] != before && kRuns[index] != after) continue;
      const Users users = run(user, index);
      const auto position = static_cast<uint32_t>(users.data() + Place(users, other) - block);
      edits_[index].push_back({position, other, kRuns[index] == after});
    }
  }
}

void Graph::MakeEdits(Block& block) {
  const uint32_t old_size = block.ends.back();
  uint32_t kept = old_size;
  int64_t growth = 0;
  for (size_t index = 0; index < kRuns.size(); ++index) {
    for (const Edit& edit : edits_[index]) {
      kept = std::min(kept, edit.position);
      growth += edit.insert ? 1 : -1;
    }
    block.ends[index] = static_cast<uint32_t>(block.ends[index] + growth);
  }
  tail_.assign(pool_.begin() + block.offset + kept, pool_.begin() + block.offset + old_size);
  if (Capacity(block.ends.back()) != Capacity(old_size)) Reallocate(block, old_size, kept);

  UserId* write = pool_.data() + block.offset + kept;
  auto read = tail_.begin();
  for (const std::vector<Edit>& edits : edits_) {
    for (const Edit& edit : edits) {
      const auto next = tail_.begin() + (edit.position - kept);
      write = std::copy(read, next, write);
      read = edit.insert ? next : next + 1;
      if (edit.insert) *write++ = edit.other;
    }
  }
  std::copy(read, tail_.end(), write);
}

// Moves the first `kept` entries to room of the block's new size, and frees the old room.
void Graph::Reallocate(Block& block, uint32_t old_size, uint32_t kept) {
  const uint32_t old_offset = std::exchange(block.offset, 0);
  if (const uint32_t capacity = Capacity(block.ends.back()); capacity > 0) {
    std::vector<uint32_t>& free = free_blocks_[std::countr_zero(capacity)];
    if (free.empty()) {
      if (pool_.size() + capacity > std::numeric_limits<uint32_t>::max()) {
        throw std::length_error("a network's neighbour lists grew past 16 GB");
      }
      free.push_back(static_cast<uint32_t>(pool_.size()));
      pool_.resize(pool_.size() + capacity);
    }
    block.offset = free.back();
    free.pop_back();
    std::copy_n(pool_.begin() + old_offset, kept, pool_.begin() + block.offset);
  }
  if (old_size > 0) free_blocks_[std::countr_zero(Capacity(old_size))].push_back(old_offset);
}

}  // namespace linkloop
