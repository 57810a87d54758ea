#include "core/metrics/distance/survey.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/metrics/distance/search.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

// With fewer users in a stratum's sample, its variance cannot be trusted.
constexpr size_t kLeastSample = 64;

// The standard error that is aimed at, as a share of the sum of 1 / distance.
constexpr double kWantedError = 0.007;

// A stratum that holds less of that sum is not worth even a cheap search.
constexpr double kNegligibleShare = 0.02;

// The cost of a sample is its users plus the pairs that they reach. Up to the first limit it grows
// whatever the error. Past the second it stops, and the error is left as it is.
constexpr double kCheapCost = 1 << 14;
constexpr double kMostCost = 1 << 23;

void SearchAndAppend(const Graph& graph, Users users, std::vector<Searched>& searched) {
  const size_t known = searched.size();
  searched.resize(known + users.size());
  tbb::parallel_for(size_t{0}, users.size(), kLanes, [&](size_t first) {
    const Users lanes = users.subspan(first, std::min(kLanes, users.size() - first));
    const Reach reach = SearchFrom(graph, lanes);
    for (size_t lane = 0; lane < lanes.size(); ++lane)
      searched[known + first + lane] = {lanes[lane], reach.SumsOf(lane)};
  });
}

// The sample of one stratum.
class StratumSample {
 public:
  StratumSample(const Graph& graph, const Covariates& covariates, const Sources& sources,
                std::span<const Searched> searched, Stratum stratum)
      : graph_(graph),
        covariates_(covariates),
        sources_(sources),
        stratum_(stratum),
        population_(covariates.total(stratum)) {
    std::ranges::copy_if(searched, std::back_inserter(sample_),
                         [&](const Searched& source) { return Holds(source.user); });
    DoubleUntil(kLeastSample);
  }

  const PathEstimate& estimate() const { return estimate_; }
  bool complete() const { return std::ssize(sample_) == population_.users; }

  double cost() const {
    double cost = 0;
    for (const Searched& one : sample_) cost += 1 + one.sums.pairs;
    return cost;
  }

  double widest_reach() const {
    double widest = 0;
    for (const Searched& one : sample_) widest = std::max(widest, one.sums.pairs);
    return widest;
  }

  void Double() { DoubleUntil(sample_.size() + 1); }

  // Leaves some users, none of whom is in the sample, out of the population.
  void LeaveOut(Users users) {
    for (const UserId user : users) {
      if (Holds(user)) population_.Add(covariates_.terms(user), -1);
    }
    estimate_ = EstimateByRegression(sample_, covariates_, population_);
  }

 private:
  bool Holds(UserId user) const { return covariates_.stratum(user) == stratum_; }

  void DoubleUntil(size_t size) {
    std::vector<UserId> more;
    while (sample_.size() + more.size() < std::min<size_t>(size, population_.users)) {
      std::ranges::copy_if(sources_.band(bands_taken_++), std::back_inserter(more),
                           [&](UserId user) { return Holds(user); });
    }
    SearchAndAppend(graph_, more, sample_);
    estimate_ = EstimateByRegression(sample_, covariates_, population_);
  }

  const Graph& graph_;
  const Covariates& covariates_;
  const Sources& sources_;
  Stratum stratum_;
  TermSums population_;
  std::vector<Searched> sample_;
  size_t bands_taken_ = 0;
  PathEstimate estimate_;
};

using Strata = std::array<StratumSample, 2>;

PathEstimate TotalOf(const Strata& strata) {
  PathEstimate total;
  for (const StratumSample& stratum : strata) {
    total.sums.Add(stratum.estimate().sums);
    total.variance += stratum.estimate().variance;
  }
  return total;
}

// The stratum whose sample should be doubled next, if any.
StratumSample* NextToDouble(Strata& strata) {
  const PathEstimate total = TotalOf(strata);
  for (StratumSample& stratum : strata) {
    const double share = stratum.estimate().sums.reciprocal / total.sums.reciprocal;
    if (!stratum.complete() && share > kNegligibleShare && stratum.cost() < kCheapCost)
      return &stratum;
  }
  StratumSample& noisier = *std::ranges::max_element(
      strata, {}, [](const StratumSample& stratum) { return stratum.estimate().variance; });
  const bool precise = std::sqrt(total.variance) <= kWantedError * std::abs(total.sums.reciprocal);
  return precise || noisier.cost() > kMostCost ? nullptr : &noisier;
}

// The users with more than `links` out-links, and all who reach one of them.
std::vector<UserId> ReachingMoreThan(const Graph& graph, double links) {
  std::vector<UserId> users;
  std::vector<bool> seen(graph.users());
  const auto visit = [&](UserId user) {
    if (!seen[user]) users.push_back(user);
    seen[user] = true;
  };
  for (UserId user = 0; user < graph.users(); ++user) {
    if (graph.degrees(user).out > links) visit(user);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows meanwhile.
  for (size_t next = 0; next < users.size(); ++next)
    std::ranges::for_each(graph.in(users[next]), visit);
  return users;
}

}  // namespace

PathEstimate SurveyPaths(const Graph& graph, const Covariates& covariates, const Sources& sources,
                         std::span<const Searched> searched, uint32_t most_out_links) {
  Strata strata = {StratumSample(graph, covariates, sources, searched, kCore),
                   StratumSample(graph, covariates, sources, searched, kPeriphery)};
  while (StratumSample* stratum = NextToDouble(strata)) stratum->Double();

  // An account that mentions everyone can outweigh the rest of a graph. If it links to more users
  // than anyone in the sample reaches, then the sample has missed it and all who reach it. So those
  // users are few, and are searched apart.
  const double widest = std::max(strata[0].widest_reach(), strata[1].widest_reach());
  std::vector<Searched> missed;
  if (most_out_links > widest) {
    const std::vector<UserId> users = ReachingMoreThan(graph, widest);
    for (StratumSample& stratum : strata) stratum.LeaveOut(users);
    SearchAndAppend(graph, users, missed);
  }
  PathEstimate total = TotalOf(strata);
  total.sums.Add(SumOf(missed));
  return total;
}

}  // namespace linkloop
