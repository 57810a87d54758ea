#ifndef LINKLOOP_CORE_SPARSE_SUMS_H_
#define LINKLOOP_CORE_SPARSE_SUMS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace linkloop {

// Sums of positive values, of which few are in use at a time. No time goes on the others.
template <typename Value>
class SparseSums {
 public:
  // Makes room for keys below `bound`.
  void Reserve(size_t bound) {
    if (sums_.size() >= bound) return;
    sums_.resize(bound);
    keys_.resize(bound + 1);  // Add() writes a key before it decides to keep it.
  }

  void Add(uint32_t key, Value value) {
    keys_[size_] = key;
    size_ += sums_[key] == 0 ? 1 : 0;
    sums_[key] += value;
  }

  void Add(std::span<const uint32_t> keys, Value value) {
    Value* const sums = sums_.data();
    uint32_t* next = keys_.data() + size_;
    for (const uint32_t key : keys) {
      *next = key;
      next += sums[key] == 0 ? 1 : 0;
      sums[key] += value;
    }
    size_ = next - keys_.data();
  }

  Value operator[](uint32_t key) const { return sums_[key]; }

  // Those in use, in the order in which they first came.
  std::span<const uint32_t> keys() const { return {keys_.data(), size_}; }

  // Hands over each key and its sum, and forgets them.
  template <typename Take>
  void Drain(Take take) {
    for (const uint32_t key : keys()) take(key, std::exchange(sums_[key], 0));
    size_ = 0;
  }

  // Where most keys will be in use, it is quicker not to note them. `add(sums)` adds what is left,
  // and then `take` gets the sum of each key below `bound`.
  template <typename AddRest, typename Take>
  void DrainAll(uint32_t bound, AddRest add, Take take) {
    Value* const sums = sums_.data();
    add(sums);
    for (uint32_t key = 0; key < bound; ++key) take(key, sums[key]);
    std::fill_n(sums, bound, 0);
    size_ = 0;
  }

  void Clear() {
    Drain([](uint32_t, Value) {});
  }

 private:
  std::vector<Value> sums_;
  std::vector<uint32_t> keys_;
  size_t size_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_SPARSE_SUMS_H_
