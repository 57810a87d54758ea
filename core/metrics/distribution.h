// Some counts, such as degrees, kept for their Gini index in exact integers.
//
// With c_d the number of the n counts that are at least d, the numerator of the index is
//
//     sum_i (2i - n - 1) d_i  =  sum over pairs of |d_i - d_j|  =  sum_{d >= 1} c_d (n - c_d),
//
// and a count that moves by one changes a single c_d.

#ifndef LINKLOOP_CORE_METRICS_DISTRIBUTION_H_
#define LINKLOOP_CORE_METRICS_DISTRIBUTION_H_

#include <cstdint>
#include <vector>

#include "core/metrics/tracker.h"

namespace linkloop {

// Counts of 0 need not be entered; `size` includes them.
class Distribution {
 public:
  void Move(uint32_t from, uint32_t to) {
    if (at_least_.size() < to) at_least_.resize(to);
    for (uint32_t d = from; d < to; ++d) squares_ += 2 * int64_t{at_least_[d]++} + 1;
    for (uint32_t d = to; d < from; ++d) squares_ -= 2 * int64_t{--at_least_[d]} + 1;
    sum_ += int64_t{to} - from;
  }

  void SetGini(Readings& readings, absl::string_view name, int64_t size) const {
    SetRatio(readings, name, size * sum_ - squares_, (size - 1) * sum_);
  }

  // 1 - the Gini index. The size may be as large as the square of the number of users.
  void SetEvenness(Readings& readings, absl::string_view name, int64_t size) const {
    if (size < 2 || sum_ == 0) return;
    readings[name] = static_cast<double>(squares_ - sum_) /
                     (static_cast<double>(size - 1) * static_cast<double>(sum_));
  }

  // The sum is that of min(c_d, count), and c_d exceeds `count` only for d < sum / count.
  int64_t SumOfLargest(int64_t count) const {
    int64_t sum = sum_;
    for (size_t d = 0; d < at_least_.size() && at_least_[d] > count; ++d)
      sum -= at_least_[d] - count;
    return sum;
  }

  int64_t sum() const { return sum_; }
  int64_t positive() const { return at_least_.front(); }

 private:
  std::vector<uint32_t> at_least_ = {0};  // c_1, c_2, ...
  int64_t sum_ = 0;                       // Of c_d, which is that of the counts.
  int64_t squares_ = 0;                   // Of c_d.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTRIBUTION_H_
