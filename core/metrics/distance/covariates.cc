#include "core/metrics/distance/covariates.h"

#include <cmath>
#include <utility>

namespace linkloop {
namespace {

// The fixed-point value of 1.
constexpr int kUnit = 2048;

// By distance: 1 / (distance + 2).
constexpr std::array<uint16_t, Pivots::kUnreached + 1> kNearness = [] {
  std::array<uint16_t, Pivots::kUnreached + 1> nearness{};
  for (int hops = 0; hops < Pivots::kUnreached; ++hops) nearness[hops] = kUnit / (hops + 2);
  return nearness;
}();

}  // namespace

std::array<double, TermSums::kTerms> TermSums::Means() const {
  constexpr double kAllPivots = kUnit * Pivots::kCount;
  const double each = 1 / static_cast<double>(users);
  const auto mean = [each](int64_t sum, double scale) {
    return static_cast<double>(sum) * each * scale;
  };
  return {mean(nearness, 1 / kAllPivots), mean(nearness_squared, 1 / kAllPivots / kAllPivots),
          mean(pivots_reached, 1.0 / Pivots::kCount), mean(log_degree, 1.0 / kUnit)};
}

void Covariates::Update(const Graph& graph, const Change& change) {
  const auto set_degree = [&](UserId user) {
    Entry entry = entries_[user];
    entry.log_degree = static_cast<uint16_t>(kUnit * std::log(1 + graph.degrees(user).out));
    Set(user, entry);
  };
  const bool first = entries_.empty();
  entries_.resize(graph.users());
  changed_.Reserve(graph.users());
  for (UserId user = 0; first && user < graph.users(); ++user) set_degree(user);
  for (const Touch& touch : change.touched()) {
    if (touch.before.out != graph.degrees(touch.user).out) set_degree(touch.user);
  }
  pivots_.Update(graph, change, changed_);
  FollowPivots();
}

void Covariates::Keep(const Graph& graph, State& state) {
  pivots_.Keep(graph, state, changed_);
  FollowPivots();
}

void Covariates::FollowPivots() {
  changed_.Drain([&](UserId user) {
    Entry entry = {.log_degree = entries_[user].log_degree};
    for (const uint8_t hops : pivots_.row(user)) {
      entry.nearness += kNearness[hops];
      entry.pivots_reached += hops != Pivots::kUnreached ? 1 : 0;
    }
    Set(user, entry);
  });
}

void Covariates::Set(UserId user, Entry entry) {
  const Entry before = std::exchange(entries_[user], entry);
  totals_[before.stratum()].Add(before.terms(), -1);
  totals_[entry.stratum()].Add(entry.terms(), 1);
}

}  // namespace linkloop
