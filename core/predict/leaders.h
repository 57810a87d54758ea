#ifndef LINKLOOP_CORE_PREDICT_LEADERS_H_
#define LINKLOOP_CORE_PREDICT_LEADERS_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace linkloop {

// The greatest few of some positive values.
class Leaders {
 public:
  void Reset(uint32_t count) { heap_.assign(count, 0); }

  // The least of them, which is 0 until there are enough.
  double floor() const { return heap_.front(); }

  void Add(double value) {
    if (value <= floor()) return;
    std::ranges::pop_heap(heap_, std::greater());
    heap_.back() = value;
    std::ranges::push_heap(heap_, std::greater());
  }

 private:
  std::vector<double> heap_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_LEADERS_H_
