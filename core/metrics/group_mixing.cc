#include "core/metrics/group_mixing.h"

namespace linkloop {

void GroupMixing::Update(const Graph& graph, const Change& change) {
  for (UserId user = change.first_arrival(); user < graph.users(); ++user) {
    ++totals_[groups_.of[user]].users;
  }
  for (const Link link : change.batch().added) Count(link, 1);
  for (const Link link : change.batch().removed) Count(link, -1);
}

void GroupMixing::Count(Link link, int64_t change) {
  const uint32_t from = groups_.of[link.source];
  const uint32_t to = groups_.of[link.target];
  totals_[to].in_from_anyone += change;
  if (!groups_.known(link.source) || !groups_.known(link.target)) return;
  totals_[from].out += change;
  totals_[to].in += change;
  links_ += change;
  inside_ += from == to ? change : 0;
}

void GroupMixing::Measure(const Graph& /*graph*/, Readings& readings) const {
  int64_t expected = 0;
  for (const Totals& totals : totals_) expected += totals.out * totals.in;
  SetRatio(readings, "group_modularity", inside_ * links_ - expected, links_ * links_);
  SetRatio(readings, "group_assortativity", inside_ * links_ - expected,
           links_ * links_ - expected);
  SetRatio(readings, "cross_group_share", links_ - inside_, links_);
}

void GroupMixing::MeasureGroup(const Graph& graph, uint32_t group, Readings& readings) const {
  SetRatio(readings, "user_share", totals_[group].users, graph.users());
  SetRatio(readings, "in_link_share", totals_[group].in_from_anyone, graph.links());
}

}  // namespace linkloop
