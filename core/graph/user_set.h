// A set of users, of whom few are in it at a time.
//
// A list would be simpler. But where its end depends on marks just written, the processor must
// finish each mark before it starts the next, which takes three times as long.

#ifndef LINKLOOP_CORE_GRAPH_USER_SET_H_
#define LINKLOOP_CORE_GRAPH_USER_SET_H_

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/graph/batch.h"

namespace linkloop {

class UserSet {
 public:
  void Reserve(size_t users) {
    if (users <= 64 * words_.size()) return;
    used_.resize(users / 512 + 1);
    words_.resize(8 * used_.size());
  }

  // Holds its pointers in registers, which a store of bytes would otherwise make stale.
  struct Adder {
    void operator()(UserId user) const {
      words[user / 64] |= uint64_t{1} << user % 64;
      used[user / 64] = 1;
    }

    uint64_t* words;
    uint8_t* used;
  };
  Adder adder() { return {words_.data(), reinterpret_cast<uint8_t*>(used_.data())}; }

  // Calls `take(user)` for each, ascending, and empties the set.
  template <typename Take>
  void Drain(Take take) {
    static_assert(std::endian::native == std::endian::little);
    for (size_t i = 0; i < used_.size(); ++i) {
      for (uint64_t used = used_[i]; used != 0; used_[i] = used &= used - 1) {
        const size_t word = 8 * i + std::countr_zero(used) / 8;
        for (uint64_t bits = std::exchange(words_[word], 0); bits != 0; bits &= bits - 1)
          take(static_cast<UserId>(64 * word + std::countr_zero(bits)));
      }
    }
  }

 private:
  std::vector<uint64_t> words_;  // A bit for each user.
  std::vector<uint64_t> used_;   // A byte for each word: whether it has any.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_GRAPH_USER_SET_H_
