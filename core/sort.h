#ifndef LINKLOOP_CORE_SORT_H_
#define LINKLOOP_CORE_SORT_H_

#include <algorithm>
#include <concepts>
#include <span>
#include <vector>

#include "hwy/contrib/sort/vqsort.h"

namespace linkloop {

// Ascending, with Highway's vectorised quicksort.
template <std::unsigned_integral Key>
void Sort(std::span<Key> keys) {
  // Highway asks the system for a seed, which outweighs a short sort.
  if (keys.size() < 100) return std::sort(keys.begin(), keys.end());
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

template <std::unsigned_integral Key>
void Sort(std::vector<Key>& keys) {
  Sort(std::span(keys));
}

template <std::unsigned_integral Key>
void SortDistinct(std::vector<Key>& keys) {
  Sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

}  // namespace linkloop

#endif  // LINKLOOP_CORE_SORT_H_
