// The linkloop program with one more predictor, which favours accounts that return their links:
//
//     reciprocity run --events log.csv --predictors reciprocity:prior=2,adamic-adar --out results

#include <iostream>
#include <memory>

#include "core/predict/catalogue.h"
#include "core/sparse_sums.h"
#include "tools/cli/program.h"

namespace {

using linkloop::Graph;
using linkloop::UserId;

class Reciprocity final : public linkloop::UserByUser {
 public:
  explicit Reciprocity(const linkloop::Settings& settings) : prior_(settings.Number("prior")) {}

  absl::Status Prepare(const Graph& /*graph*/, const linkloop::Request& /*request*/) override {
    return absl::OkStatus();
  }

  // It carries nothing from round to round, so a checkpoint needs nothing of it.
  void Keep(linkloop::State& /*state*/) override {}

 private:
  // The list knows who is a candidate, and how ties fall.
  void Offer(const Graph& graph, linkloop::Shortlist& list) const override {
    thread_local linkloop::SparseSums<double> paths;
    paths.Reserve(graph.users());
    for (const UserId contact : graph.out(list.user())) paths.Add(graph.out(contact), 1);
    paths.Drain([&](UserId account, double count) {
      const linkloop::Degrees degrees = graph.degrees(account);
      list.Offer(account, count * (degrees.mutual + prior_) / (degrees.in + prior_));
    });
  }

  double prior_;
};

}  // namespace

int main(int argc, char** argv) {
  const auto added = linkloop::AddPredictor(
      {.name = "reciprocity",
       .help = "paths of two links, times the share of in-links that the account returns",
       .options = {{.name = "prior",
                    .help = "links assumed to be returned",
                    .usual = "1",
                    .least = 0,
                    .most = 100}},
       .make = [](const linkloop::Settings& settings) {
         return std::make_unique<Reciprocity>(settings);
       }});
  if (added.ok()) return linkloop::Main(argc, argv);
  std::cerr << added.status() << '\n';
  return 1;
}
