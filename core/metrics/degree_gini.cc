#include "core/metrics/degree_gini.h"

namespace linkloop {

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
  in_.SetGini(readings, "in_degree_gini", users_);
  out_.SetGini(readings, "out_degree_gini", users_);
  total_.SetGini(readings, "degree_gini", users_);
  SetRatio(readings, "top1_share", in_.SumOfLargest((users_ + 99) / 100), in_.sum());
  if (!counts_) return;
  SetRatio(readings, "mean_in_degree", in_.sum(), users_);
  SetRatio(readings, "mean_out_degree", out_.sum(), users_);
}

}  // namespace linkloop
