#include "sim/evaluate/ranker.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "core/graph/adjacency.h"
#include "core/sort.h"
#include "core/status.h"
#include "oneapi/tbb/parallel_for.h"
#include "sim/output/figures.h"
#include "sim/places.h"
#include "sim/stop.h"

namespace linkloop {
namespace {

// Up to this many users, the two scores of every pair are averaged, so many pairs at a time.
constexpr uint32_t kMostUsersForAllPairs = 3000;
constexpr uint32_t kPairsAtATime = 2'000'000;

// Beyond, a pair's are if either user has the other among this many of their best.
uint32_t PoolFor(uint32_t length) { return std::max(200U, 4 * length); }

void Append(Shortlist& list, bool fill, Ranking& ranking) {
  if (fill) list.Fill();
  for (const Candidate& entry : list.best()) {
    ranking.shown.push_back({list.user(), entry.user});
    ranking.scores.push_back(entry.score);
  }
}

}  // namespace

std::vector<Link> BothWays(std::span<const Link> links) {
  std::vector<Link> both(links.begin(), links.end());
  for (const Link link : links) both.push_back({link.target, link.source});
  std::ranges::sort(both);
  both.erase(std::unique(both.begin(), both.end()), both.end());
  return both;
}

std::vector<std::string> WarningsAbout(const Predictors& predictors, const proto::Listing& listing,
                                       const Split& split) {
  std::vector<std::string> warnings;
  std::vector<std::string> pooled;
  for (const auto& [name, spec] : predictors) {
    if (spec.kind->needs_features && !listing.input().has_features())
      warnings.push_back(WithoutFeatures(name));
    if (listing.undirected() && !spec.kind->symmetric &&
        split.log.ids.size() > kMostUsersForAllPairs)
      pooled.push_back(name);
  }
  if (!pooled.empty()) {
    warnings.push_back(
        absl::StrCat("The lists of ", Listed(pooled),
                     " come from the pairs in which one user is among the other's best ",
                     PoolFor(listing.top_k()), "."));
  }
  return warnings;
}

std::vector<UserId> Everyone(uint32_t users) {
  std::vector<UserId> everyone(users);
  std::iota(everyone.begin(), everyone.end(), 0);
  return everyone;
}

Ranker::Ranker(const proto::Listing& options, uint32_t repeat, const Split& split,
               const TrackedGraph& graph, std::string name, const PredictorSpec& spec,
               OnTask on_task)
    : split_(split),
      graph_(graph.graph()),
      name_(std::move(name)),
      on_task_(std::move(on_task)),
      averages_(options.undirected() && !spec.kind->symmetric),
      predictor_(spec.Make()) {
  const Chance chance = {options.seed(), repeat};
  rules_ = {.length = options.top_k(),
            .ties = {chance.For(Purpose::kTies), split.tie_places},
            .sampling = chance.For(Purpose::kSampling),
            .fill = options.fill() && spec.kind->scores_all};
  predictor_->Observe(graph_, graph.last_change());
}

absl::Status Ranker::Serve(Request request, Take take) {
  LINKLOOP_TRY(CheckStop());
  const std::string label = Printable(name_) + ": ";
  on_task_(label + "preparing", std::nullopt);
  request.on_iteration = [&](uint32_t done, std::optional<uint32_t> total) {
    if (total) return on_task_(label + "fitting", static_cast<double>(done) / *total);
    on_task_(absl::StrCat(label, "fitting, iteration ", done + 1), std::nullopt);
  };
  const absl::Status status = predictor_->Prepare(graph_, request);
  LINKLOOP_TRY(At(name_ + ": ", status));
  const Users users = request.audience;
  const std::string scoring = label + (request.plain_lists ? "making lists" : "scoring pairs");
  std::mutex mutex;
  size_t served = 0;
  tbb::parallel_for(size_t{0}, users.size(), Predictor::kBatch, [&](size_t first) {
    if (stop_requested) return;
    const Users batch = users.subspan(first, std::min(Predictor::kBatch, users.size() - first));
    predictor_->Score(graph_, batch, [&](size_t i, absl::FunctionRef<void(Shortlist&)> offer) {
      thread_local Shortlist list;
      list.Open(graph_, batch[i], request.rules);
      take(first + i, list, offer);
    });
    const std::scoped_lock lock(mutex);
    served += batch.size();
    on_task_(scoring, static_cast<double>(served) / static_cast<double>(users.size()));
  });
  return CheckStop();
}

absl::StatusOr<Ranking> Ranker::RankOneWay(Users users, const ListRules& rules) {
  std::vector<Ranking> parts(users.size() / Predictor::kBatch + 1);
  LINKLOOP_TRY(Serve({users, rules, &split_.text, &split_.log.features, &split_.log.ids,
                      /*far_pairs=*/false, /*plain_lists=*/true},
                     [&](size_t i, Shortlist& list, auto offer) {
                       offer(list);
                       Append(list, rules.fill, parts[i / Predictor::kBatch]);
                     }));
  Ranking all;
  for (Ranking& held : parts) {
    const Ranking part = std::move(held);
    all.shown.insert(all.shown.end(), part.shown.begin(), part.shown.end());
    all.scores.insert(all.scores.end(), part.scores.begin(), part.scores.end());
  }
  return all;
}

// `pairs` ascend.
absl::Status Ranker::RankAmong(Users users, std::span<const Link> pairs, Ranking& ranking) {
  LINKLOOP_ASSIGN(const std::vector<double> scores, Score(pairs, /*far_pairs=*/false));
  Shortlist list;
  for (const UserId user : users) {
    list.Open(graph_, user, rules_);
    for (const Link& pair : std::ranges::equal_range(pairs, user, {}, &Link::source)) {
      list.OfferAny(pair.target, scores[&pair - pairs.data()]);
    }
    Append(list, rules_.fill, ranking);
  }
  return absl::OkStatus();
}

absl::StatusOr<Ranking> Ranker::RankBothWays(Users users) {
  Ranking ranking;
  if (graph_.users() > kMostUsersForAllPairs) {
    ListRules deep = rules_;
    deep.length = PoolFor(rules_.length);
    deep.fill = false;
    LINKLOOP_ASSIGN(const Ranking pool, RankOneWay(Everyone(graph_.users()), deep));
    LINKLOOP_TRY(RankAmong(users, BothWays(pool.shown), ranking));
    return ranking;
  }
  while (!users.empty()) {
    const Users some = users.first(std::min<size_t>(users.size(), kPairsAtATime / graph_.users()));
    users = users.subspan(some.size());
    std::vector<UserId> ascending(some.begin(), some.end());
    Sort(ascending);
    std::vector<Link> pairs;
    for (const UserId user : ascending) {
      for (UserId other = 0; other < graph_.users(); ++other) pairs.push_back({user, other});
    }
    LINKLOOP_TRY(RankAmong(some, pairs, ranking));
  }
  return ranking;
}

absl::StatusOr<Ranking> Ranker::Rank(Users users) {
  return averages_ ? RankBothWays(users) : RankOneWay(users, rules_);
}

absl::StatusOr<std::vector<double>> Ranker::ScoreOneWay(std::span<const Link> pairs,
                                                        bool far_pairs) {
  std::vector<uint64_t> keys(pairs.size());  // The source, and then the index.
  for (size_t i = 0; i < pairs.size(); ++i) keys[i] = uint64_t{pairs[i].source} << 32 | i;
  Sort(keys);
  std::vector<UserId> sources;
  Adjacency probes;
  for (size_t i = 0; i < keys.size(); ++i) {
    const Link pair = pairs[static_cast<uint32_t>(keys[i])];
    probes.Add(pair.target);
    if (i + 1 < keys.size() && keys[i + 1] >> 32 == pair.source) continue;
    probes.EndList();
    sources.push_back(pair.source);
  }
  std::vector<double> scores(pairs.size());
  const auto take = [&](size_t i, Shortlist& list, auto offer) {
    list.Probe(probes[i]);
    offer(list);
    size_t key = probes.start(i);
    for (const UserId target : probes[i]) {
      scores[static_cast<uint32_t>(keys[key++])] = list.probed(target);
    }
  };
  LINKLOOP_TRY(Serve(
      {sources, rules_, &split_.text, &split_.log.features, &split_.log.ids, far_pairs}, take));
  return scores;
}

absl::StatusOr<std::vector<double>> Ranker::Score(std::span<const Link> pairs, bool far_pairs) {
  if (!averages_) return ScoreOneWay(pairs, far_pairs);
  std::vector<Link> both(pairs.begin(), pairs.end());
  for (const Link pair : pairs) both.push_back({pair.target, pair.source});
  LINKLOOP_ASSIGN(std::vector<double> scores, ScoreOneWay(both, far_pairs));
  for (size_t i = 0; i < pairs.size(); ++i) scores[i] = (scores[i] + scores[pairs.size() + i]) / 2;
  scores.resize(pairs.size());
  return scores;
}

}  // namespace linkloop
