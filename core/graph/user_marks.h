// Eight bits for each user, of which few are set at a time.
//
// A list of the marked users would be simpler. But where its end depends on marks just written, the
// processor must finish each mark before it starts the next, which takes three times as long.

#ifndef LINKLOOP_CORE_GRAPH_USER_MARKS_H_
#define LINKLOOP_CORE_GRAPH_USER_MARKS_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "core/graph/batch.h"

namespace linkloop {

class UserMarks {
 public:
  void Reserve(size_t users) {
    if (users <= marks_.size()) return;
    blocks_.resize((users / (kBlock * kBlock) + 1) * kBlock);
    marks_.resize(blocks_.size() * kBlock);
  }

  // Holds its pointers in registers, which a store of bytes would otherwise make stale.
  struct Marker {
    void operator()(UserId user, uint8_t bits = 1) const {
      marks[user] |= bits;
      blocks[user / kBlock] = 1;
    }

    uint8_t* marks;
    uint8_t* blocks;
  };
  Marker marker() { return {marks_.data(), blocks_.data()}; }

  // Calls `take(user, bits)` for the marked users, ascending, and clears them.
  template <typename Take>
  void Drain(Take take) {
    for (size_t first = 0; first < blocks_.size(); first += kBlock) {
      for (uint64_t blocks = NonZero(&blocks_[first]); blocks != 0; blocks &= blocks - 1) {
        const size_t block = first + std::countr_zero(blocks);
        uint8_t* const marks = &marks_[block * kBlock];
        for (uint64_t users = NonZero(marks); users != 0; users &= users - 1) {
          const int place = std::countr_zero(users);
          take(static_cast<UserId>(block * kBlock + place), marks[place]);
        }
        std::memset(marks, 0, kBlock);
      }
      std::memset(&blocks_[first], 0, kBlock);
    }
  }

 private:
  static constexpr size_t kBlock = 64;

  // A bit for each of a block's bytes that is not 0.
  static uint64_t NonZero(const uint8_t* bytes) {
    constexpr uint64_t kLow = 0x7F7F7F7F7F7F7F7F;
    uint64_t bits = 0;
    for (size_t i = 0; i < kBlock; i += 8) {
      uint64_t word = 0;
      std::memcpy(&word, bytes + i, 8);
      const uint64_t high = (((word & kLow) + kLow) | word) & ~kLow;
      bits |= (high * 0x0002040810204081 >> 56) << i;
    }
    return bits;
  }

  std::vector<uint8_t> marks_;
  std::vector<uint8_t> blocks_;  // Whether each block of users has a mark.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_GRAPH_USER_MARKS_H_
