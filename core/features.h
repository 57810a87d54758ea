#ifndef LINKLOOP_CORE_FEATURES_H_
#define LINKLOOP_CORE_FEATURES_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/graph/batch.h"

namespace linkloop {

// A row of numbers for each user, on comparable scales. It may hold users who are yet to arrive.
struct Features {
  bool empty() const { return width == 0; }
  std::span<float> operator[](UserId user) { return {values.data() + user * width, width}; }

  size_t width = 0;
  std::vector<float> values;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_FEATURES_H_
