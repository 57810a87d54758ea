#include "core/graph/graph.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>

#include "core/graph/change.h"

namespace linkloop {
namespace {

// By relation, its index in kRuns.
constexpr std::array<uint8_t, 4> kRunOf = {0, 0, 2, 1};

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
  const std::span<const Touch> touched = change.touched();
  for (size_t i = 0; i < touched.size(); ++i) {
    if (i + 8 < touched.size()) __builtin_prefetch(neighbours(touched[i + 8].user).data());
    PlanEdits(touched[i].user, change.ends(touched[i]));
    MakeEdits(blocks_[touched[i].user]);
  }
}

void Graph::PlanEdits(UserId user, std::span<const LinkEnd> ends) {
  for (std::vector<Edit>& edits : edits_) edits.clear();
  const UserId* const block = neighbours(user).data();
  for (size_t i = 0; i < ends.size();) {
    const UserId other = ends[i].other();
    // Where `other` stands, or would, if the relation were this.
    const auto find = [&](Relation relation) {
      const Users users = run(user, kRunOf[relation]);
      const size_t place = Place(users, other);
      return std::pair(static_cast<uint32_t>(users.data() + place - block),
                       place < users.size() && users[place] == other);
    };
    const auto plan = [&](Relation relation, uint32_t position, bool insert) {
      edits_[kRunOf[relation]].emplace_back() = {position, other, insert};
    };
    // The changes tell of the links that they name, and only the other way needs looking up.
    Relation before = 0;
    Relation changed = 0;
    for (; i < ends.size() && ends[i].other() == other; ++i) {
      changed |= ends[i].direction();
      before |= ends[i].added() ? 0 : ends[i].direction();
    }
    const Relation with_other_way = before | (kMutual ^ changed);
    if (with_other_way != 0) {
      const auto [position, is_there] = find(with_other_way);
      if (is_there) before = with_other_way;
      if (before != 0) plan(before, is_there ? position : find(before).first, /*insert=*/false);
    }
    if (const Relation after = before ^ changed; after != 0)
      plan(after, find(after).first, /*insert=*/true);
  }
}

// Closes the gaps from front to back, and moves the insertions' positions to match. Returns the
// size.
uint32_t Graph::Erase(const Block& block, uint32_t size) {
  UserId* const users = pool_.data() + block.offset;
  uint32_t erased = 0;
  uint32_t read = 0;
  for (std::vector<Edit>& edits : edits_) {
    for (Edit& edit : edits) {
      if (edit.insert) {
        edit.position -= erased;
        continue;
      }
      if (erased > 0) std::copy(users + read, users + edit.position, users + read - erased);
      read = edit.position + 1;
      ++erased;
    }
  }
  std::copy(users + read, users + size, users + read - erased);
  return size - erased;
}

void Graph::MakeEdits(Block& block) {
  const uint32_t old_size = block.ends.back();
  int64_t growth = 0;
  bool erases = false;
  for (size_t index = 0; index < kRuns.size(); ++index) {
    for (const Edit& edit : edits_[index]) {
      growth += edit.insert ? 1 : -1;
      erases |= !edit.insert;
    }
    block.ends[index] = static_cast<uint32_t>(block.ends[index] + growth);
  }
  uint32_t unmoved = erases ? Erase(block, old_size) : old_size;
  if (Capacity(block.ends.back()) != Capacity(old_size)) Reallocate(block, old_size, unmoved);

  UserId* const users = pool_.data() + block.offset;
  UserId* write = users + block.ends.back();
  for (size_t index = kRuns.size(); index-- > 0;) {
    for (size_t i = edits_[index].size(); i-- > 0;) {
      const Edit& edit = edits_[index][i];
      if (!edit.insert) continue;
      write = std::copy_backward(users + edit.position, users + unmoved, write);
      *--write = edit.other;
      unmoved = edit.position;
    }
  }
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
