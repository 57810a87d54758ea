// Collaborative filtering by nearest neighbours: of the user, or of the accounts that they link to.

#include <cmath>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/predict/catalogue.h"
#include "core/predict/nearest.h"
#include "core/sort.h"
#include "core/sparse_sums.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

SparseSums<double>& SumsForThisThread(const Graph& graph) {
  thread_local SparseSums<double> sums;
  sums.Reserve(graph.users());
  return sums;
}

double OverRoot(Users users) { return 1 / std::sqrt(static_cast<double>(users.size())); }

// All whom only a hub links to tie, so a sample of them will do. False, with nothing added, if the
// hub has too few links or candidates for that to pay.
bool AddSample(const Graph& graph, UserId hub, double weight, const Shortlist& list,
               SparseSums<double>& sums) {
  const Users links = graph.out(hub);
  if (links.size() < 16 * (sums.keys().size() + 16 * size_t{list.length()}) || list.probing())
    return false;
  absl::flat_hash_set<UserId> sample;
  const Draws draws(list.Draw(hub));
  for (uint64_t attempt = 0; sample.size() < list.length(); ++attempt) {
    if (attempt == links.size() / 16) return false;
    const UserId other = links[draws.Below(links.size(), attempt)];
    if (sums[other] == 0 && list.Takes(other)) sample.insert(other);
  }
  for (const UserId other : sums.keys()) {
    if ((graph.relation(hub, other) & kLinksTo) != 0) sums.Add(other, weight);
  }
  for (const UserId other : sample) sums.Add(other, weight);
  return true;
}

class UserKnn final : public UserByUser {
 public:
  explicit UserKnn(uint32_t count) : count_(count) {}

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    ordered_ = request.rules.ties.fixed();
    nearest_.emplace(graph, kOut, count_, request.rules.ties);
    return absl::OkStatus();
  }

  void Keep(State& /*state*/) override {}

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    SparseSums<double>& sums = SumsForThisThread(graph);
    const double own = OverRoot(graph.out(list.user()));
    const std::span<const Near> nearest = nearest_->To(list.user());
    const auto links = [&](const Near& one) { return graph.out(one.user); };
    const auto cosine = [&](const Near& one) { return one.shared * own * OverRoot(links(one)); };
    const auto busiest =
        std::ranges::max_element(nearest, {}, [&](const Near& one) { return links(one).size(); });
    for (auto one = nearest.begin(); one != nearest.end(); ++one) {
      if (one != busiest) sums.Add(links(*one), cosine(*one));
    }
    if (busiest != nearest.end() &&
        (ordered_ || !AddSample(graph, busiest->user, cosine(*busiest), list, sums))) {
      sums.Add(links(*busiest), cosine(*busiest));
    }
    sums.Drain([&](UserId candidate, double sum) { list.Offer(candidate, sum); });
  }

  uint32_t count_;
  bool ordered_ = false;
  std::optional<Nearest> nearest_;
};

class ItemKnn final : public UserByUser {
 public:
  explicit ItemKnn(uint32_t count) : count_(count) {}

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    std::vector<UserId> contacts;
    for (const UserId user : request.audience) {
      contacts.insert(contacts.end(), graph.out(user).begin(), graph.out(user).end());
    }
    SortDistinct(contacts);
    const Nearest nearest(graph, kIn, count_, request.rules.ties);
    nearest_.assign(contacts.size(), {});
    place_.resize(graph.users());
    tbb::parallel_for(size_t{0}, contacts.size(), [&](size_t i) {
      const std::span<const Near> found = nearest.To(contacts[i]);
      nearest_[i].assign(found.begin(), found.end());
      place_[contacts[i]] = static_cast<uint32_t>(i);
    });
    scales_.resize(graph.users());
    for (UserId user = 0; user < graph.users(); ++user) scales_[user] = OverRoot(graph.in(user));
    return absl::OkStatus();
  }

  void Keep(State& /*state*/) override {}

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    SparseSums<double>& sums = SumsForThisThread(graph);
    for (const UserId contact : graph.out(list.user())) {
      const double scale = scales_[contact];
      for (const auto [other, shared] : nearest_[place_[contact]]) sums.Add(other, shared * scale);
    }
    sums.Drain([&](UserId other, double sum) { list.Offer(other, sum * scales_[other]); });
  }

  uint32_t count_;
  std::vector<std::vector<Near>> nearest_;  // For each contact of the audience.
  std::vector<uint32_t> place_;             // By user: where in that.
  std::vector<double> scales_;              // By user: 1 / the root of their in-degree.
};

template <typename Knn>
PredictorKind KnnKind(const char* name, const char* help, const char* usual) {
  return {.name = name,
          .help = help,
          .options = {{.name = "k",
                       .help = "the number of nearest",
                       .usual = usual,
                       .least = 1,
                       .most = 100'000,
                       .whole = true}},
          .make =
              [](const Settings& settings) {
                return std::make_unique<Knn>(static_cast<uint32_t>(settings.Number("k")));
              },
          .scores_all = false};
}

}  // namespace

PredictorKind UserKnnKind() {
  return KnnKind<UserKnn>("user-knn", "links from the k users whose out-links are most alike",
                          "120");
}

PredictorKind ItemKnnKind() {
  return KnnKind<ItemKnn>("item-knn", "being among the k whose in-links are most like a contact's",
                          "300");
}

}  // namespace linkloop
