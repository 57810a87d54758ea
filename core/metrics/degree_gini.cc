#include "core/metrics/degree_gini.h"

namespace linkloop {

void DegreeGini::Distribution::Move(uint32_t from, uint32_t to) {
  if (at_least_.size() < to) at_least_.resize(to);
  for (uint32_t d = from; d < to; ++d) squares_ += 2 * int64_t{at_least_[d]++} + 1;
  for (uint32_t d = to; d < from; ++d) squares_ -= 2 * int64_t{--at_least_[d]} + 1;
  sum_ += int64_t{to} - from;
}

// The sum is that of min(c_d, count), and c_d exceeds `count` only for d < sum / count.
int64_t DegreeGini::Distribution::SumOfLargest(int64_t count) const {
  int64_t sum = sum_;
  for (size_t d = 0; d < at_least_.size() && at_least_[d] > count; ++d) sum -= at_least_[d] - count;
  return sum;
}

void DegreeGini::Update(const Graph& graph, const Change& change) {
  const auto counts = [&](UserId user) { return !counts_ || counts_(graph, user); };
  for (UserId user = change.first_arrival(); user < graph.users(); ++user) {
    users_ += counts(user) ? 1 : 0;
  }
  for (const Touch& touch : change.touched()) {
    if (!counts(touch.user)) continue;
    const Degrees after = graph.degrees(touch.user);
    in_.Move(touch.before.in, after.in);
    out_.Move(touch.before.out, after.out);
    total_.Move(touch.before.in + touch.before.out, after.in + after.out);
  }
}

void DegreeGini::Measure(const Graph& /*graph*/, Readings& readings) const {
  SetRatio(readings, "unlinked_share", users_ - in_.positive(), users_);
  SetRatio(readings, "in_degree_gini", in_.Spread(users_), (users_ - 1) * in_.sum());
  SetRatio(readings, "out_degree_gini", out_.Spread(users_), (users_ - 1) * out_.sum());
  SetRatio(readings, "degree_gini", total_.Spread(users_), (users_ - 1) * total_.sum());
  SetRatio(readings, "top1_share", in_.SumOfLargest((users_ + 99) / 100), in_.sum());
  if (!counts_) return;
  SetRatio(readings, "mean_in_degree", in_.sum(), users_);
  SetRatio(readings, "mean_out_degree", out_.sum(), users_);
}

}  // namespace linkloop
