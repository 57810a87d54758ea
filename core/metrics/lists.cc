#include "core/metrics/lists.h"

#include <algorithm>
#include <numeric>

#include "core/metrics/distance/search.h"
#include "core/metrics/distribution.h"
#include "core/sparse_sums.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

using List = std::span<const Link>;

struct Mean {
  double sum = 0;
  double count = 0;
};

std::vector<List> EachList(const Lists& lists) {
  std::vector<List> split;
  lists.ForEach([&](List list) { split.push_back(list); });
  return split;
}

// Parts are found as parallel tasks, and added in order.
template <typename Part>
Mean Total(size_t count, Part part) {
  std::vector<Mean> parts(count);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) { parts[i] = part(i); });
  return std::accumulate(parts.begin(), parts.end(), Mean(), [](Mean a, Mean b) {
    return Mean{a.sum + b.sum, a.count + b.count};
  });
}

void SetComplement(Readings& readings, absl::string_view name, Mean mean) {
  if (mean.count > 0) readings[name] = 1 - mean.sum / mean.count;
}

// The sum of some users' unit vectors, whose product with another is the sum of the cosines.
class Centroid {
 public:
  explicit Centroid(const TextProfiles& text) : text_(text) {
    sums_.Clear();
    sums_.Reserve(text.terms());
  }

  void Add(UserId user) {
    for (const auto [term, weight] : text_[user]) sums_.Add(term, weight);
    count_ += text_[user].empty() ? 0 : 1;
  }

  // Over the entries, the mean cosine with those added. `among` says that the entries are these.
  Mean Likeness(List list, bool among) const {
    const double own = among ? 1 : 0;
    Mean mean;
    for (const Link entry : list) {
      if (text_[entry.target].empty() || count_ <= own) continue;
      double cosines = -own;
      for (const auto [term, weight] : text_[entry.target]) cosines += weight * sums_[term];
      mean = {mean.sum + cosines / (count_ - own), mean.count + 1};
    }
    return mean;
  }

 private:
  const TextProfiles& text_;
  double count_ = 0;
  static inline thread_local SparseSums<double> sums_;
};

void MeasureNovelty(const Lists& lists, const Graph& graph, Readings& readings) {
  int64_t degrees = 0;
  for (const Link entry : lists.shown) degrees += graph.degrees(entry.target).in;
  const int64_t most = std::ssize(lists.shown) * graph.users();
  SetRatio(readings, "ltn", most - degrees, most);
}

void MeasureExposure(const Lists& lists, const Graph& graph, Readings& readings) {
  thread_local SparseSums<uint32_t> times;
  times.Reserve(graph.users());
  for (const Link entry : lists.shown) times.Add(entry.target, 1);
  Distribution distribution;
  times.Drain([&](UserId, uint32_t count) { distribution.Move(0, count); });
  distribution.SetEvenness(readings, "pgc", graph.users());
}

void MeasureCommunityRecall(const Lists& lists, std::span<const Label> labels, size_t communities,
                            Readings& readings) {
  thread_local SparseSums<uint32_t> entries;
  entries.Reserve(labels.size());
  int64_t covered = 0;
  lists.ForEach([&](List list) {
    for (const Link entry : list) entries.Add(labels[entry.target], 1);
    covered += std::ssize(entries.keys());
    entries.Clear();
  });
  SetRatio(readings, "crecall", covered, static_cast<int64_t>(lists.audience * communities));
}

void MeasurePredictionDistance(const Lists& lists, const Graph& graph, Readings& readings) {
  const std::vector<List> split = EachList(lists);
  const Mean closeness = Total((split.size() + kLanes - 1) / kLanes, [&](size_t group) {
    std::vector<UserId> sources;
    std::vector<std::pair<size_t, UserId>> sought;  // With the lane.
    for (size_t i = group * kLanes; i < split.size() && sources.size() < kLanes; ++i) {
      for (const Link entry : split[i]) sought.emplace_back(sources.size(), entry.target);
      sources.push_back(split[i].front().source);
    }
    Mean mean = {0, static_cast<double>(sought.size())};
    Search(graph, sources, [&](uint32_t distance, const Frontier&, std::span<const LaneSet> seen) {
      const size_t found =
          std::erase_if(sought, [&](const auto& one) { return seen[one.second].has(one.first); });
      mean.sum += static_cast<double>(found) / distance;
      return !sought.empty();
    });
    return mean;
  });
  if (closeness.sum > 0) readings["mpd"] = closeness.count / closeness.sum - 2;
}

void MeasureWeakness(const Lists& lists, const Graph& graph, Readings& readings) {
  const std::vector<List> split = EachList(lists);
  std::vector<List> list_of(graph.users());
  std::vector<uint32_t> times_shown(graph.users());
  for (const List list : split) list_of[list.front().source] = list;
  for (const Link entry : lists.shown) ++times_shown[entry.target];
  const Mean overlap = Total(split.size(), [&](size_t i) {
    thread_local std::vector<uint32_t> paths;  // Right only for the entries in hand.
    if (paths.size() < graph.users()) paths.resize(graph.users());
    const List list = split[i];
    for (const Link entry : list) paths[entry.target] = 0;
    const auto through = [&](UserId contact) {
      for (const Link entry : list_of[contact]) ++paths[entry.target];
      if (graph.out(contact).size() < 64 * list.size()) {
        for (const UserId other : graph.out(contact)) ++paths[other];
        return;
      }
      for (const Link entry : list) {
        paths[entry.target] += graph.relation(contact, entry.target) & kLinksTo;
      }
    };
    const Users contacts = graph.out(list.front().source);
    std::ranges::for_each(contacts, through);
    std::ranges::for_each(list, through, &Link::target);
    Mean mean = {0, static_cast<double>(list.size())};
    for (const auto [user, account] : list) {
      const size_t either = contacts.size() + list.size() + graph.degrees(account).in +
                            times_shown[account] - 2 - paths[account];
      if (either > 0) mean.sum += paths[account] / static_cast<double>(either);
    }
    return mean;
  });
  SetComplement(readings, "aew", overlap);
}

void MeasureTextDistances(const Lists& lists, const Graph& graph, const TextProfiles& text,
                          Readings& readings) {
  const std::vector<List> split = EachList(lists);
  const auto from_contacts = [&](size_t i) {
    Centroid contacts(text);
    for (const UserId contact : graph.out(split[i].front().source)) contacts.Add(contact);
    return contacts.Likeness(split[i], /*among=*/false);
  };
  const auto within = [&](size_t i) {
    Centroid entries(text);
    for (const Link entry : split[i]) entries.Add(entry.target);
    return entries.Likeness(split[i], /*among=*/true);
  };
  SetComplement(readings, "unexp", Total(split.size(), from_contacts));
  SetComplement(readings, "ild", Total(split.size(), within));
}

}  // namespace

void MeasureLists(const Lists& lists, const Surroundings& around, const Wanted& wanted,
                  Readings& readings) {
  const Graph& graph = around.graph;
  if (wanted.Any({"ltn"})) MeasureNovelty(lists, graph, readings);
  if (wanted.Any({"pgc"})) MeasureExposure(lists, graph, readings);
  if (wanted.Any({"crecall"}))
    MeasureCommunityRecall(lists, around.labels, around.communities, readings);
  if (wanted.Any({"mpd"})) MeasurePredictionDistance(lists, graph, readings);
  if (wanted.Any({"aew"})) MeasureWeakness(lists, graph, readings);
  if (wanted.Any({"unexp", "ild"}) && around.text.terms() > 0)
    MeasureTextDistances(lists, graph, around.text, readings);
}

}  // namespace linkloop
