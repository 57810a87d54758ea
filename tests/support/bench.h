// A predictor that follows a graph, and the checks of its lists against plain scores.

#ifndef LINKLOOP_TESTS_SUPPORT_BENCH_H_
#define LINKLOOP_TESTS_SUPPORT_BENCH_H_

#include <memory>
#include <string>
#include <vector>

#include "core/features.h"
#include "core/predict/catalogue.h"
#include "core/text/profiles.h"
#include "tests/support/plain_graph.h"

namespace linkloop {

using Scores = std::vector<double>;  // By candidate.

class Bench {
 public:
  explicit Bench(const std::string& spec) : predictor_(PredictorSpec::Parse(spec)->Make()) {}

  PlainGraph& plain() { return plain_; }
  const Graph& graph() const { return graph_; }
  TextProfiles& text() { return text_; }
  Features& features() { return features_; }
  const Predictor& predictor() const { return *predictor_; }
  const Shortlist& list() const { return list_; }

  // From the next round on, ties fall by these places.
  void FixTies(std::vector<uint32_t> places) { places_ = std::move(places); }

  // Applies the batch and opens a round. An empty audience is everyone.
  absl::Status TryToFollow(Batch batch, Users audience = {}, bool far_pairs = false);
  void Follow(Batch batch, Users audience = {}, bool far_pairs = false);

  std::vector<UserId> Recommend(UserId user, uint32_t length, uint64_t round = 0);

  // The user's score for everyone.
  Scores Probe(UserId user);

  // Everyone with a positive score who may be shown, fully sorted, for the last list's user.
  std::vector<UserId> Rank(const Scores& scores) const;

  // Serves everyone, in batches. Expects each entry's score, and the score due at its rank, to be
  // the exact one within `relative` of it plus `absolute`.
  void ExpectLists(const std::vector<Scores>& exact, uint32_t length, double relative,
                   double absolute = 0);

 private:
  ListRules RulesFor(uint32_t length, uint64_t round) const {
    return {
        .length = length, .ties = {Draws(1).For(round), places_}, .sampling = Draws(2).For(round)};
  }

  PlainGraph plain_;
  Graph graph_;
  Change change_;
  TextProfiles text_;
  Features features_;
  std::vector<uint32_t> places_;
  std::vector<UserId> everyone_;
  std::unique_ptr<Predictor> predictor_;
  Shortlist list_;
};

}  // namespace linkloop

#endif  // LINKLOOP_TESTS_SUPPORT_BENCH_H_
