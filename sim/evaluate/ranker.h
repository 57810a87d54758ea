// One predictor on one graph that does not change.

#ifndef LINKLOOP_SIM_EVALUATE_RANKER_H_
#define LINKLOOP_SIM_EVALUATE_RANKER_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/metrics/network.h"
#include "core/predict/catalogue.h"
#include "proto/offline.pb.h"
#include "sim/evaluate/offline.h"
#include "sim/evaluate/split.h"

namespace linkloop {

// Lists, one after another.
struct Ranking {
  std::vector<Link> shown;
  std::vector<double> scores;
};

class Ranker {
 public:
  // `graph` has just been built from the split's training links.
  Ranker(const proto::Listing& options, uint32_t repeat, const Split& split,
         const TrackedGraph& graph, std::string name, const PredictorSpec& spec, OnTask on_task);

  // In the order of the users.
  absl::StatusOr<Ranking> Rank(Users users);

  // Of any pairs. `far_pairs` says that small scores matter as much as those that make a list.
  absl::StatusOr<std::vector<double>> Score(std::span<const Link> pairs, bool far_pairs);

 private:
  using Take = absl::FunctionRef<void(size_t i, Shortlist&, absl::FunctionRef<void(Shortlist&)>)>;

  absl::Status Serve(Request request, Take take);
  absl::StatusOr<Ranking> RankOneWay(Users users, const ListRules& rules);
  absl::StatusOr<Ranking> RankBothWays(Users users);
  absl::Status RankAmong(Users users, std::span<const Link> pairs, Ranking& ranking);
  absl::StatusOr<std::vector<double>> ScoreOneWay(std::span<const Link> pairs, bool far_pairs);

  const Split& split_;
  const Graph& graph_;
  std::string name_;
  OnTask on_task_;
  bool averages_;
  ListRules rules_;
  std::unique_ptr<Predictor> predictor_;
};

// Ways in which these predictors' lists could mislead.
std::vector<std::string> WarningsAbout(const Predictors& predictors, const proto::Listing& listing,
                                       const Split& split);

// Ascending, and each once.
std::vector<Link> BothWays(std::span<const Link> links);

// 0, 1, ... up to before `users`.
std::vector<UserId> Everyone(uint32_t users);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_RANKER_H_
