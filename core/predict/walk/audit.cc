#include "core/predict/walk/audit.h"

#include <algorithm>

#include "core/predict/drawn_order.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

constexpr size_t kSampledUsers = 128;
constexpr double kTolerance = 1e-5;

// What rows cost one lane for a link in one of the audit's passes, which are more than a round's.
constexpr double kCyclesAVisit = 0.12;
constexpr uint32_t kStatesInCache = 50'000;

std::vector<UserId> SampleUsers(const Graph& graph, Side side, Draws draws) {
  std::vector<UserId> sample;
  for (const uint64_t key : DrawnOrder(graph, draws)) {
    const auto user = static_cast<UserId>(key);
    if (sample.size() == kSampledUsers) break;
    if (!graph.side(user, side).empty()) sample.push_back(user);
  }
  return sample;
}

}  // namespace

PushAudit::PushAudit(const WalkLists& lists, const ListRules& rules)
    : lists_(lists), rules_(rules) {
  const WalkGraph& states = lists.states();
  const std::vector<UserId> users = SampleUsers(lists.graph(), states.side, rules.sampling);
  const WalkRows rows = lists.MakeRows(kTolerance, /*far_pairs=*/false);
  sample_.resize(users.size());
  tbb::parallel_for(size_t{0}, users.size(), kRowLanes, [&](size_t first) {
    const Users batch = Users(users).subspan(first, std::min(kRowLanes, users.size() - first));
    const std::vector<WalkRows::Source> sources = lists.SourcesFor(batch);
    WalkRows::Scores scores;
    rows.Spread(sources, scores);
    Shortlist list;
    for (size_t lane = 0; lane < batch.size(); ++lane) {
      list.Open(lists.graph(), batch[lane], rules);
      if (!lists.OfferFromRows(rows, sources[lane], scores, lane, list)) continue;
      Exact& exact =
          sample_[first + lane] = {batch[lane], scores.passes, std::vector<bool>(states.states())};
      for (uint32_t state = states.backward_states; state < states.states(); ++state) {
        exact.belongs[state] =
            rows.Score(scores, lane, sources[lane].start, state) >= list.floor() * (1 - kTolerance);
      }
    }
  });
  std::erase_if(sample_, [](const Exact& exact) { return exact.belongs.empty(); });
}

PushAudit::Verdict PushAudit::Judge(const WalkPush& push) const {
  if (sample_.empty()) return {};
  double wrong = 0;
  size_t cycles = 0;
  double row_passes = 0;
  Shortlist list;
  for (const auto& [user, passes, belongs] : sample_) {
    list.Open(lists_.graph(), user, rules_);
    cycles += lists_.OfferFromPushes(push, list);
    row_passes += passes;
    wrong += list.room();
    for (const Candidate& entry : list.best()) {
      const uint32_t state = lists_.states().state_of[entry.user];
      wrong += state == WalkGraph::kNone || belongs[state] ? 0 : 1;
    }
  }
  const WalkGraph& states = lists_.states();
  const auto visits = static_cast<double>(states.next.entries() + 8 * size_t{states.states()});
  const double per_visit = states.states() <= kStatesInCache ? kCyclesAVisit : 3 * kCyclesAVisit;
  return {wrong / rules_.length / static_cast<double>(sample_.size()),
          static_cast<double>(cycles) / (row_passes * visits * per_visit)};
}

}  // namespace linkloop
