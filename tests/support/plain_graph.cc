#include "tests/support/plain_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/draws.h"
#include "hwy/targets.h"

namespace linkloop {
namespace {

std::span<const uint64_t> Hashes(uint32_t first, uint32_t count) {
  static const std::vector<uint64_t> hashes = [] {
    std::vector<uint64_t> all(100'000);
    for (size_t user = 0; user < all.size(); ++user) all[user] = Draws().Bits(user);
    return all;
  }();
  return std::span(hashes).subspan(first, count);
}

double Sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double Gini(std::vector<double> degrees) {
  std::ranges::sort(degrees);
  const auto n = static_cast<double>(degrees.size());
  double sum = 0;
  for (uint32_t i = 1; i <= degrees.size(); ++i) sum += (2 * i - n - 1) * degrees[i - 1];
  return sum / ((n - 1) * Sum(degrees));
}

}  // namespace

Batch PlainGraph::Change(uint32_t arrivals, const std::vector<Link>& added,
                         const std::vector<Link>& removed) {
  Batch batch{Hashes(users_, arrivals), added, removed};
  users_ += arrivals;
  out_.resize(users_);
  in_.resize(users_);
  for (const Link link : added) {
    links_.insert(link);
    out_[link.source].insert(link.target);
    in_[link.target].insert(link.source);
  }
  for (const Link link : removed) {
    links_.erase(link);
    out_[link.source].erase(link.target);
    in_[link.target].erase(link.source);
  }
  return batch;
}

Batch PlainGraph::ChangeAtRandom(std::mt19937& random, uint32_t arrivals, uint32_t added,
                                 uint32_t removed) {
  const uint32_t users = users_ + arrivals;
  const auto pick = [&] {
    return static_cast<UserId>(random() %
                               (random() % 2 == 0 ? users : 1 + random() % (1 + users / 20)));
  };
  std::set<Link> fresh;
  for (uint32_t i = 0; i < added && users > 1; ++i) {
    const Link link = {pick(), pick()};
    const Link back = {link.target, link.source};
    if (link.source == link.target) continue;
    if (!links_.contains(link)) fresh.insert(link);
    if (random() % 5 == 0 && !links_.contains(back)) fresh.insert(back);
  }
  std::vector<Link> gone;
  std::sample(links_.begin(), links_.end(), std::back_inserter(gone), removed, random);
  std::vector<Link> shuffled(fresh.begin(), fresh.end());
  std::shuffle(shuffled.begin(), shuffled.end(), random);
  return Change(arrivals, shuffled, gone);
}

std::set<UserId> PlainGraph::Neighbours(UserId user, Side side) const {
  std::set<UserId> users;
  if (side.first == kOut.first) users = out_[user];
  if (side.last == kIn.last) users.insert(in_[user].begin(), in_[user].end());
  return users;
}

std::vector<int> PlainGraph::HopsFrom(UserId source) const {
  std::vector<int> hops(users_, -1);
  hops[source] = 0;
  std::vector<UserId> queue = {source};
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const UserId next : out_[queue[i]]) {
      if (hops[next] >= 0) continue;
      hops[next] = hops[queue[i]] + 1;
      queue.push_back(next);
    }
  }
  return hops;
}

Readings PlainGraph::Measure(const std::vector<Label>& labels) const {
  Readings readings = {{"users", users_}, {"links", links_.size()}};
  MeasureDegrees(readings);
  MeasureClustering(readings);
  MeasureCommunities(labels, readings);
  MeasureDistances(readings);
  absl::erase_if(readings, [](const auto& reading) { return std::isnan(reading.second); });
  return readings;
}

void PlainGraph::MeasureDegrees(Readings& readings) const {
  std::vector<double> in(users_);
  std::vector<double> out(users_);
  std::vector<double> total(users_);
  for (const auto [source, target] : links_) {
    ++out[source];
    ++in[target];
    ++total[source];
    ++total[target];
  }
  readings["in_degree_gini"] = Gini(in);
  readings["out_degree_gini"] = Gini(out);
  readings["degree_gini"] = Gini(total);
  readings["unlinked_share"] = static_cast<double>(std::ranges::count(in, 0)) / users_;
  std::ranges::sort(in, std::greater());
  readings["top1_share"] = Sum({in.begin(), in.begin() + (users_ + 99) / 100}) / Sum(in);
}

void PlainGraph::MeasureClustering(Readings& readings) const {
  double paths = 0;
  double closed = 0;
  for (const auto [u, v] : links_) {
    for (const UserId w : out_[v]) {
      paths += w != u ? 1 : 0;
      closed += out_[u].contains(w) ? 1 : 0;
    }
  }
  readings["clustering"] = closed / paths;
}

void PlainGraph::MeasureCommunities(const std::vector<Label>& labels, Readings& readings) const {
  const auto m = static_cast<double>(links_.size());
  std::map<Label, std::pair<double, double>> volumes;
  for (const Label label : labels) volumes[label] = {};
  double inside = 0;
  for (const auto [source, target] : links_) {
    ++volumes[labels[source]].first;
    ++volumes[labels[target]].second;
    inside += labels[source] == labels[target] ? 1 : 0;
  }
  double modularity = inside / m;
  for (const auto& [label, volume] : volumes) modularity -= volume.first * volume.second / m / m;
  readings["modularity"] = modularity;
  const double most = modularity + 1 - inside / m;
  if (most > 1e-12) readings["mc"] = (1 - modularity / most) / 2;
  readings["communities"] = static_cast<double>(volumes.size());
}

void PlainGraph::MeasureDistances(Readings& readings) const {
  std::vector<double> lengths;
  double closeness = 0;
  for (UserId source = 0; source < users_; ++source) {
    for (const int hops : HopsFrom(source)) {
      if (hops <= 0) continue;
      closeness += 1.0 / hops;
      lengths.push_back(hops);
    }
  }
  const auto pairs = static_cast<double>(lengths.size());
  const double all_pairs = users_ * (users_ - 1.0);
  readings["reciprocal_distance"] = closeness / all_pairs;
  if (users_ > 1) readings["reciprocal_distance_se"] = 0;
  readings["reachable_share"] = pairs / all_pairs;
  readings["mean_distance"] = Sum(lengths) / pairs;
  if (!lengths.empty()) readings["diameter"] = std::ranges::max(lengths);
}

void Apply(Batch batch, Graph& graph, linkloop::Change& change) {
  graph.AddUsers(batch.arrivals);
  change.Reset(std::move(batch), graph);
  graph.Apply(change);
}

void ForEachInstructionSet(const std::function<void()>& test) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace linkloop
