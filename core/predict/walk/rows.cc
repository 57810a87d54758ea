#include "core/predict/walk/rows.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/predict/leaders.h"
#include "core/predict/walk/series.h"

namespace linkloop {
namespace {

// Walks start this high, which leaves them 45 decades to fall.
constexpr float kUnit = 1e20F;

// Scores this close are taken to differ by round-off alone.
constexpr double kRoundOff = 1e-6;

// While a batch has taken fewer passes over links than this, it aims at full precision.
constexpr size_t kCheapWork = 400'000;

}  // namespace

WalkRows::WalkRows(const WalkGraph& walk, const std::vector<double>& shared, double tolerance,
                   bool far_pairs)
    : walk_(walk),
      tolerance_(tolerance),
      far_pairs_(far_pairs),
      graph_{.previous = walk.next.Transposed(walk.states()),
             .gain = {walk.gain.begin(), walk.gain.end()},
             .worth = {walk.worth.begin(), walk.worth.end()},
             .shared = {shared.begin(), shared.end()},
             .passing = {},
             .first_scored = walk.backward_states} {
  graph_.shared.resize(walk.states());
  for (uint32_t state = 0; state < walk.states(); ++state) {
    if (walk.gain[state] > 0) graph_.passing.push_back(state);
  }
}

// Few states are reached this early, so each lane goes alone. Returns what the second link adds.
Row WalkRows::TakeFirstLinks(std::span<const Source> sources, Scores& result) const {
  result.rows.assign(walk_.states() + 1, {});
  result.inflows.clear();
  Row second{};
  for (uint32_t lane = 0; lane < sources.size(); ++lane) {
    for (const UserId contact : sources[lane].contacts) {
      const uint32_t state = walk_.state_of[contact];
      result.inflows.push_back({state, lane});
      const float passed = kUnit * graph_.gain[state];
      result.rows[state][lane] += passed;
      if (walk_.backward_states > 0 || walk_.longest == 2) continue;
      for (const uint32_t other : walk_.next[state]) {
        result.rows[other][lane] += passed * graph_.gain[other];
        second[lane] += passed * graph_.gain[other];
      }
    }
  }
  std::ranges::sort(result.inflows, {}, &Inflow::state);
  result.inflows.push_back({WalkGraph::kNone, 0});
  return second;
}

void WalkRows::SweepUntilSettled(const Row& first, Scores& result) const {
  std::array<Series, kRowLanes> series;
  for (size_t lane = 0; lane < kRowLanes; ++lane) series[lane].Add(first[lane]);
  for (size_t work = 0; true;) {
    const Rise rise = SweepRows(graph_, result.inflows, kUnit, result.rows, result.rows);
    work += graph_.previous.entries() + walk_.states();
    const bool cheap = work < kCheapWork;
    ++result.passes;
    result.any_lost = rise.any_lost;
    bool settled = !rise.any_jumped || !(cheap || far_pairs_);
    for (size_t lane = 0; lane < kRowLanes; ++lane) {
      series[lane].Add(rise.sum[lane]);
      settled = settled && series[lane].Within(cheap ? std::min(tolerance_, 1e-8) : tolerance_);
    }
    if (settled) return;
  }
}

void WalkRows::Spread(std::span<const Source> sources, Scores& result) const {
  const Row second = TakeFirstLinks(sources, result);
  result.scores.resize(walk_.states());
  result.passes = std::max(walk_.longest, 3U) - 2;
  if (walk_.longest == 0) SweepUntilSettled(second, result);
  for (uint32_t links = 3; links < walk_.longest; ++links) {
    result.scores.assign(walk_.states() + 1, {});
    SweepRows(graph_, result.inflows, kUnit, result.rows, result.scores);
    result.rows.swap(result.scores);
  }
  Row jumps{};
  for (size_t lane = 0; lane < sources.size(); ++lane) {
    jumps[lane] = static_cast<float>(kUnit * sources[lane].jump / sources[lane].start);
  }
  result.block_peaks.resize((walk_.states() - graph_.first_scored + kRowBlock - 1) / kRowBlock);
  ScoreRows(graph_, result.inflows, walk_.longest == 0 ? kUnit : 0, result.rows, jumps,
            result.scores, result.block_peaks);
}

double WalkRows::Score(const Scores& result, size_t lane, double start, uint32_t state) const {
  return start / kUnit * result.scores[state][lane];
}

bool WalkRows::Offer(const Scores& result, size_t lane, double start, Shortlist& list) const {
  thread_local Leaders leaders;
  thread_local std::vector<std::pair<float, UserId>> pool;
  leaders.Reset(list.length());
  pool.clear();
  float needed = 0;
  for (uint32_t block = 0; block < result.block_peaks.size(); ++block) {
    if (result.block_peaks[block][lane] <= needed) continue;
    const uint32_t first = graph_.first_scored + block * kRowBlock;
    for (uint32_t state = first; state < std::min(first + kRowBlock, walk_.states()); ++state) {
      const float score = result.scores[state][lane];
      if (score <= needed || !list.Takes(walk_.user[state])) continue;
      pool.emplace_back(score, walk_.user[state]);
      leaders.Add(score);
      needed = static_cast<float>(leaders.floor() * (1 - 2 * kRoundOff));
    }
  }
  if (needed == 0) return false;
  std::erase_if(pool, [&](const auto& entry) { return entry.first <= needed; });
  std::ranges::sort(pool, std::greater(), &std::pair<float, UserId>::first);
  double tie = pool.front().first;
  for (const auto& [score, user] : pool) {
    if (score < tie * (1 - kRoundOff)) tie = score;
    list.Offer(user, start / kUnit * tie);
  }
  return true;
}

}  // namespace linkloop
