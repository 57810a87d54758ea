// Inequality of in-, out- and total degree, in exact integers.
//
// With c_d the number of users whose degree is at least d, the numerator of the Gini index is
//
//     sum_i (2i - n - 1) d_i  =  sum over pairs of |d_i - d_j|  =  sum_{d >= 1} c_d (n - c_d),
//
// and a degree that moves by one changes a single c_d. So a link costs constant time.

#ifndef LINKLOOP_CORE_METRICS_DEGREE_GINI_H_
#define LINKLOOP_CORE_METRICS_DEGREE_GINI_H_

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "core/metrics/tracker.h"

namespace linkloop {

class DegreeGini final : public Tracker {
 public:
  // Whether a user counts. The answer must never change.
  using Membership = std::function<bool(const Graph&, UserId)>;

  DegreeGini() = default;

  // For some users alone, whose mean degrees it measures too. Their links with anyone count.
  explicit DegreeGini(Membership counts) : counts_(std::move(counts)) {}

  void Update(const Graph& graph, const Change& change) override;
  void Measure(const Graph& graph, Readings& readings) const override;

 private:
  class Distribution {
   public:
    void Move(uint32_t from, uint32_t to);
    int64_t Spread(int64_t users) const { return users * sum_ - squares_; }  // The numerator.
    int64_t SumOfLargest(int64_t count) const;
    int64_t sum() const { return sum_; }
    int64_t positive() const { return at_least_.front(); }

   private:
    std::vector<uint32_t> at_least_ = {0};  // c_1, c_2, ...
    int64_t sum_ = 0;                       // Of c_d, which is that of the degrees.
    int64_t squares_ = 0;                   // Of c_d.
  };

  Membership counts_;
  int64_t users_ = 0;
  Distribution in_;
  Distribution out_;
  Distribution total_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DEGREE_GINI_H_
