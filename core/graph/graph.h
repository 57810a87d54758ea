// The changing directed graph.
//
// Each user has one block of neighbours, in three ascending runs:
//
//     | only linked to | mutual | only linked from |
//     |<-------- out -------->|
//                      |<---------- in ----------->|
//
// So out-, in- and undirected neighbourhoods are all contiguous, a link is found by bisection, and
// the order of neighbours depends on the links alone and not on how they came about.

#ifndef LINKLOOP_CORE_GRAPH_GRAPH_H_
#define LINKLOOP_CORE_GRAPH_GRAPH_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/batch.h"

namespace linkloop {

class Change;
struct LinkEnd;

using Users = std::span<const UserId>;

// How a user stands to another: a set of these bits.
using Relation = uint8_t;
inline constexpr Relation kLinksTo = 1;
inline constexpr Relation kLinkedFrom = 2;
inline constexpr Relation kMutual = kLinksTo | kLinkedFrom;

struct Degrees {
  uint32_t out = 0;
  uint32_t in = 0;
  uint32_t mutual = 0;
};

// One of a user's neighbourhoods, as a range of the runs.
struct Side {
  friend bool operator==(Side, Side) = default;

  uint8_t first;
  uint8_t last;
};
inline constexpr Side kOut = {0, 2};
inline constexpr Side kIn = {1, 3};
inline constexpr Side kEitherWay = {0, 3};

// The side on which a user stands for their neighbours on this one.
constexpr Side Reversed(Side side) { return side == kOut ? kIn : side == kIn ? kOut : side; }

class Graph {
 public:
  static constexpr std::array<Relation, 3> kRuns = {kLinksTo, kMutual, kLinkedFrom};

  uint32_t users() const { return static_cast<uint32_t>(blocks_.size()); }
  uint32_t links() const { return links_; }
  uint64_t hash(UserId user) const { return hashes_[user]; }

  Users out(UserId user) const { return side(user, kOut); }
  Users in(UserId user) const { return side(user, kIn); }
  Users neighbours(UserId user) const { return side(user, kEitherWay); }
  Users side(UserId user, Side which) const { return Runs(user, which.first, which.last); }

  // The neighbours whose relation is kRuns[index].
  Users run(UserId user, size_t index) const { return Runs(user, index, index + 1); }

  Degrees degrees(UserId user) const {
    const auto& ends = blocks_[user].ends;
    return {.out = ends[1], .in = ends[2] - ends[0], .mutual = ends[1] - ends[0]};
  }

  Relation relation(UserId user, UserId other) const;

  // Asks for the memory that degrees() reads.
  void Prefetch(UserId user) const { __builtin_prefetch(&blocks_[user]); }

  // Appends users without links.
  void AddUsers(std::span<const uint64_t> hashes);

  // Adds and removes the links. A touched block is shifted once, however many of its links change.
  void Apply(const Change& change);

 private:
  struct Block {
    uint32_t offset = 0;  // Into `pool_`. The capacity is the size rounded up to a power of two.
    std::array<uint32_t, 3> ends{};
  };

  // An insertion before, or the erasure of, the entry at `position` of a block.
  struct Edit {
    uint32_t position;
    UserId other;
    bool insert;
  };

  Users Runs(UserId user, size_t first, size_t last) const {
    const Block& block = blocks_[user];
    const uint32_t begin = first == 0 ? 0 : block.ends[first - 1];
    return {pool_.data() + block.offset + begin, block.ends[last - 1] - begin};
  }

  void PlanEdits(UserId user, std::span<const LinkEnd> ends);
  void MakeEdits(Block& block);
  uint32_t Erase(const Block& block, uint32_t size);
  void Reallocate(Block& block, uint32_t old_size, uint32_t kept);

  std::vector<Block> blocks_;
  std::vector<uint64_t> hashes_;
  std::vector<UserId> pool_;
  std::array<std::vector<uint32_t>, 32> free_blocks_;  // Offsets, by log2 of the capacity.
  uint32_t links_ = 0;

  std::array<std::vector<Edit>, 3> edits_;  // For each run of the block in hand.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_GRAPH_GRAPH_H_
