#include "sim/evaluate/roc.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/predict/shortlist.h"
#include "sim/output/figures.h"

namespace linkloop {
namespace {

constexpr uint64_t kMostPairs = 1'000'000;

// Scoring a pair can take a pass over the graph for its source.
uint64_t AffordableSources(const Split& split) {
  return std::max<uint64_t>(4000, 10'000'000'000 / (split.train.size() + split.log.ids.size()));
}

}  // namespace

RocSample::RocSample(const Split& split, bool undirected, Draws draws) {
  const uint32_t users = split.log.ids.size();
  const uint64_t most =
      users <= AffordableSources(split) ? kMostPairs : AffordableSources(split) / 2;
  const auto counts = [&](Link pair) { return !undirected || pair.source < pair.target; };
  std::ranges::copy_if(split.test, std::back_inserter(pairs), counts);
  all_links = pairs.size() <= most;
  for (uint32_t i = 0; !all_links && i < most; ++i) {
    std::swap(pairs[i], pairs[i + draws.For(0).Below(pairs.size() - i, i)]);
  }
  pairs.resize(links = std::min<size_t>(pairs.size(), most));

  std::vector<Link> known;
  std::ranges::merge(split.train, split.test, std::back_inserter(known));
  std::vector<size_t> ends(users + 1);
  for (const Link link : known) ++ends[link.source + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const auto add_if_no_link = [&](Link pair) {
    const std::span<const Link> own(known.data() + ends[pair.source],
                                    known.data() + ends[pair.source + 1]);
    if (pair.source != pair.target && counts(pair) && !std::ranges::binary_search(own, pair)) {
      pairs.push_back(pair);
    }
  };
  all_others = (uint64_t{users} * (users - 1) - known.size()) / (undirected ? 2 : 1) <= most;
  for (UserId source = 0; all_others && source < users; ++source) {
    for (UserId target = 0; target < users; ++target) add_if_no_link({source, target});
  }
  const Draws picks = draws.For(1);
  for (uint64_t i = 0; !all_others && pairs.size() < links + most; i += 2) {
    add_if_no_link({picks.Below(users, i), picks.Below(users, i + 1)});
  }
}

std::string RocSample::Describe() const {
  std::vector<std::string> parts;
  if (!all_links) parts.push_back(Counted(links, "test link"));
  if (!all_others) parts.push_back(Counted(pairs.size() - links, "non-link"));
  return parts.empty() ? "" : absl::StrCat("auc rests on a sample of ", Listed(parts), ".");
}

std::vector<RocPoint> RocCurve(const RocSample& sample, std::span<const double> scores) {
  std::vector<std::pair<double, bool>> ranked;
  ranked.reserve(scores.size());
  for (size_t i = 0; i < scores.size(); ++i)
    ranked.emplace_back(-RoundedScore(scores[i]), i < sample.links);
  std::ranges::sort(ranked);
  std::vector<RocPoint> curve = {{0, 0}};
  RocPoint previous = {0, 0};
  const auto apart = [](RocPoint a, RocPoint b) {
    return b.false_positive_rate - a.false_positive_rate + b.true_positive_rate -
           a.true_positive_rate;
  };
  double links = 0;
  for (size_t i = 0; i < ranked.size(); ++i) {
    links += ranked[i].second ? 1 : 0;
    if (i + 1 < ranked.size() && ranked[i + 1].first == ranked[i].first) continue;
    const RocPoint point = {
        (static_cast<double>(i + 1) - links) / static_cast<double>(scores.size() - sample.links),
        links / static_cast<double>(sample.links)};
    if (apart(curve.back(), point) > 0.001 && apart(curve.back(), previous) > 0)
      curve.push_back(previous);
    previous = point;
  }
  curve.push_back(previous);
  return curve;
}

double AreaUnderCurve(const RocSample& sample, std::span<const double> scores) {
  std::vector<double> links;
  for (const double score : scores.first(sample.links)) links.push_back(RoundedScore(score));
  std::ranges::sort(links);
  uint64_t halves = 0;
  for (const double score : scores.subspan(sample.links)) {
    const auto tied = std::ranges::equal_range(links, RoundedScore(score));
    halves += 2 * (links.end() - tied.end()) + tied.size();
  }
  return static_cast<double>(halves) / 2 / static_cast<double>(sample.links) /
         static_cast<double>(scores.size() - sample.links);
}

}  // namespace linkloop
