#include "core/metrics/degree_gini.h"

namespace linkloop {

void DegreeGini::Distribution::Move(uint32_t from, uint32_t to) {
  if (at_least_.size() < to) at_least_.resize(to);
  for (uint32_t d = from; d < to; ++d) squares_ += 2 * int64_t{at_least_[d]++} + 1;
  for (uint32_t d = to; d < from; ++d) squares_ -= 2 * int64_t{--at_least_[d]} + 1;
  sum_ += int64_t{to} - from;
}

double DegreeGini::Distribution::Gini(int64_t users) const {
  return static_cast<double>(users * sum_ - squares_) / static_cast<double>((users - 1) * sum_);
}

// The sum is that of min(c_d, count), and c_d exceeds `count` only for d < sum / count.
int64_t DegreeGini::Distribution::SumOfLargest(int64_t count) const {
  int64_t sum = sum_;
  for (size_t d = 0; d < at_least_.size() && at_least_[d] > count; ++d) sum -= at_least_[d] - count;
  return sum;
}

void DegreeGini::Update(const Graph& graph, const Change& change) {
  for (const Touch& touch : change.touched()) {
    const Degrees after = graph.degrees(touch.user);
    in_.Move(touch.before.in, after.in);
    out_.Move(touch.before.out, after.out);
    total_.Move(touch.before.in + touch.before.out, after.in + after.out);
  }
}

void DegreeGini::Measure(const Graph& graph, Readings& readings) const {
  const int64_t users = graph.users();
  if (users == 0) return;
  readings["unlinked_share"] = static_cast<double>(users - in_.positive()) / graph.users();
  if (graph.links() == 0) return;
  readings["in_degree_gini"] = in_.Gini(users);
  readings["out_degree_gini"] = out_.Gini(users);
  readings["degree_gini"] = total_.Gini(users);
  const int64_t to_the_top = in_.SumOfLargest((users + 99) / 100);
  readings["top1_share"] = static_cast<double>(to_the_top) / graph.links();
}

}  // namespace linkloop
