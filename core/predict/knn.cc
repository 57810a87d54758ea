// Collaborative filtering by nearest neighbours: of the user, or of the accounts that they link to.

#include <cmath>
#include <optional>
#include <vector>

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

class UserKnn final : public UserByUser {
 public:
  explicit UserKnn(uint32_t count) : count_(count) {}

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    nearest_.emplace(graph, kOut, count_, request.rules.ties);
    return absl::OkStatus();
  }

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    SparseSums<double>& sums = SumsForThisThread(graph);
    const double own = OverRoot(graph.out(list.user()));
    for (const auto [other, shared] : nearest_->To(list.user())) {
      sums.Add(graph.out(other), shared * own * OverRoot(graph.out(other)));
    }
    sums.Drain([&](UserId candidate, double sum) { list.Offer(candidate, sum); });
  }

  uint32_t count_;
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
PredictorKind Kind(const char* name, const char* help, const char* usual) {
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
  return Kind<UserKnn>("user-knn", "links from the k users whose out-links are most alike", "120");
}

PredictorKind ItemKnnKind() {
  return Kind<ItemKnn>("item-knn", "being among the k whose in-links are most like a contact's",
                       "300");
}

}  // namespace linkloop
