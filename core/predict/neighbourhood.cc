// Predictors that score a candidate by the contacts they share with the user.

#include <array>
#include <cmath>
#include <utility>

#include "core/predict/catalogue.h"
#include "core/predict/two_hop_index.h"
#include "core/predict/two_hop_scores.h"

namespace linkloop {
namespace {

class Neighbourhood final : public UserByUser {
 public:
  explicit Neighbourhood(TwoHopRule rule) : rule_(rule) {}

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    index_.Build(graph, request.audience, rule_);
    return absl::OkStatus();
  }

  void Keep(State& /*state*/) override {}

 private:
  void Offer(const Graph& graph, Shortlist& list) const override {
    OfferTwoHopScores(graph, index_, rule_, list);
  }

  TwoHopRule rule_;
  TwoHopIndex index_;
};

Side SideNamed(const std::string& name) {
  if (name == "und") return kEitherWay;
  return name == "out" ? kOut : kIn;
}

PredictorKind NeighbourhoodKind(std::string name, std::string help,
                                decltype(TwoHopRule::weight) weight, bool over_union) {
  return {.name = std::move(name),
          .help = std::move(help),
          .options = {{"user_side", "the user's contacts", "und", {"und", "out", "in"}},
                      {"candidate_side", "the candidate's contacts", "in", {"in", "out", "und"}}},
          .make =
              [=](const Settings& settings) {
                return std::make_unique<Neighbourhood>(
                    TwoHopRule{.contacts = SideNamed(settings.at("user_side")),
                               .onward = Reversed(SideNamed(settings.at("candidate_side"))),
                               .weight = weight,
                               .over_union = over_union});
              },
          .symmetric = true};
}

double One(const Graph& /*graph*/, UserId /*contact*/) { return 1; }

double Rarity(const Graph& graph, UserId contact) {
  const auto rarity = [](size_t neighbours) { return 1 / std::log2(neighbours + 2); };
  static const auto kOfFew = [&] {
    std::array<double, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = rarity(i);
    return table;
  }();
  const size_t neighbours = graph.neighbours(contact).size();
  return neighbours < kOfFew.size() ? kOfFew[neighbours] : rarity(neighbours);
}

}  // namespace

PredictorKind CommonNeighborsKind() {
  return NeighbourhoodKind("common-neighbors", "the number of contacts in common", One,
                           /*over_union=*/false);
}

PredictorKind JaccardKind() {
  return NeighbourhoodKind("jaccard", "contacts in common, over the contacts of either", One,
                           /*over_union=*/true);
}

PredictorKind AdamicAdarKind() {
  return NeighbourhoodKind("adamic-adar",
                           "contacts in common, each weighted 1 / log2(its neighbours + 2)", Rarity,
                           /*over_union=*/false);
}

}  // namespace linkloop
