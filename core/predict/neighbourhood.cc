// Predictors that score a candidate by the contacts they share with the user.

#include <cmath>
#include <utility>

#include "core/predict/catalogue.h"

namespace linkloop {
namespace {

enum class Formula { kCommon, kJaccard, kAdamicAdar };
using Side = Users (Graph::*)(UserId) const;

Side SideNamed(const std::string& name) {
  return name == "out" ? &Graph::out : name == "in" ? &Graph::in : &Graph::neighbours;
}

class Neighbourhood final : public Predictor {
 public:
  Neighbourhood(Formula formula, const Settings& settings)
      : formula_(formula),
        user_side_(SideNamed(settings.at("user_side"))),
        candidate_side_(SideNamed(settings.at("candidate_side"))),
        onward_(candidate_side_ == &Graph::in    ? &Graph::out
                : candidate_side_ == &Graph::out ? &Graph::in
                                                 : candidate_side_) {}

  void Score(const Graph& graph, Shortlist& list) const override {
    thread_local std::vector<double> sums;
    if (sums.size() < graph.users()) sums.resize(graph.users());
    double* s = sums.data();
    const Users contacts = (graph.*user_side_)(list.user());
    for (UserId w : contacts) {
      const double weight =
          formula_ == Formula::kAdamicAdar ? 1 / std::log2(graph.neighbours(w).size() + 2) : 1;
      for (UserId v : (graph.*onward_)(w)) s[v] += weight;
    }
    for (UserId w : contacts) {
      for (UserId v : (graph.*onward_)(w)) {
        double x = std::exchange(s[v], 0);
        if (formula_ == Formula::kJaccard && x > 0)
          x /= contacts.size() + (graph.*candidate_side_)(v).size() - x;
        list.Offer(v, x);
      }
    }
  }

 private:
  Formula formula_;
  Side user_side_, candidate_side_, onward_;
};

PredictorKind Kind(std::string name, std::string help, Formula formula) {
  return {.name = std::move(name),
          .help = std::move(help),
          .options = {{"user_side", {"und", "out", "in"}, "which of the user's contacts count"},
                      {"candidate_side", {"in", "out", "und"}, "which of the candidate's count"}},
          .make = [formula](const Settings& settings) {
            return std::make_unique<Neighbourhood>(formula, settings);
          }};
}

}  // namespace

PredictorKind CommonNeighborsKind() {
  return Kind("common-neighbors", "the number of contacts in common", Formula::kCommon);
}

PredictorKind JaccardKind() {
  return Kind("jaccard", "contacts in common, over the contacts of either", Formula::kJaccard);
}

PredictorKind AdamicAdarKind() {
  return Kind("adamic-adar", "contacts in common, each weighted 1 / log2(its neighbours + 2)",
              Formula::kAdamicAdar);
}

}  // namespace linkloop
