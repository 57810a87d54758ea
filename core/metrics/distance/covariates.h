// What is cheap to know of every user, and foretells their distances to everyone else.

#ifndef LINKLOOP_CORE_METRICS_DISTANCE_COVARIATES_H_
#define LINKLOOP_CORE_METRICS_DISTANCE_COVARIATES_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/metrics/distance/pivots.h"

namespace linkloop {

// The users who reach a pivot, the others who have an out-link, and those who reach nobody.
enum Stratum : uint8_t { kCore, kPeriphery, kSinks };

// The sums of the regression's terms over some users. With x the mean over the pivots of
// 1 / (distance + 2), the terms are x, x^2, the share of the pivots reached, and
// log(1 + out-degree). They are summed in fixed point, so no sum depends on the order of changes.
struct TermSums {
  static constexpr size_t kTerms = 4;

  friend bool operator==(const TermSums&, const TermSums&) = default;

  void Add(const TermSums& other, int64_t sign) {
    users += sign * other.users;
    nearness += sign * other.nearness;
    nearness_squared += sign * other.nearness_squared;
    pivots_reached += sign * other.pivots_reached;
    log_degree += sign * other.log_degree;
  }

  // Requires that there are users.
  std::array<double, kTerms> Means() const;

  int64_t users = 0;
  int64_t nearness = 0;  // x.
  int64_t nearness_squared = 0;
  int64_t pivots_reached = 0;
  int64_t log_degree = 0;
};

class Covariates {
 public:
  // Follows a change that `graph` already holds. The first call may come at any step.
  void Update(const Graph& graph, const Change& change);
  void Keep(const Graph& graph, State& state);

  Stratum stratum(UserId user) const { return entries_[user].stratum(); }
  TermSums terms(UserId user) const { return entries_[user].terms(); }

  // For kCore or kPeriphery.
  const TermSums& total(Stratum stratum) const { return totals_[stratum]; }

 private:
  struct alignas(8) Entry {
    Stratum stratum() const {
      if (log_degree == 0) return kSinks;
      return pivots_reached > 0 ? kCore : kPeriphery;
    }

    TermSums terms() const {
      return {1, nearness, int64_t{nearness} * nearness, pivots_reached, log_degree};
    }

    uint16_t nearness = 0;
    uint16_t pivots_reached = 0;
    uint16_t log_degree = 0;
  };

  void FollowPivots();
  void Set(UserId user, Entry entry);

  Pivots pivots_;
  UserSet changed_;
  std::vector<Entry> entries_;      // By user.
  std::array<TermSums, 3> totals_;  // By stratum.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DISTANCE_COVARIATES_H_
