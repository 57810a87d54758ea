#include "sim/engine/round.h"

#include <algorithm>

#include "core/predict/shortlist.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {

Round HoldRound(const Graph& graph, Users audience, Predictor& predictor,
                const proto::Scenario& scenario, Chance chance, uint32_t step) {
  constexpr size_t kUsersAPart = 32;
  const Acceptance acceptance(scenario);
  const Draws ties = chance.For(Purpose::kTies, step);
  const Draws sampling = chance.For(Purpose::kSampling, step);
  const Draws choices = chance.For(Purpose::kAcceptance, step);
  predictor.Prepare(graph, audience);

  std::vector<Round> parts((audience.size() + kUsersAPart - 1) / kUsersAPart);
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t index) {
    thread_local Shortlist list;
    Round& part = parts[index];
    const Users rest = audience.subspan(index * kUsersAPart);
    for (const UserId user : rest.first(std::min(kUsersAPart, rest.size()))) {
      list.Open(graph, user, scenario.top_k(), ties, sampling);
      predictor.Score(graph, list);
      const Draws own_choices = choices.For(graph.hash(user));
      uint32_t rank = 0;
      for (const Candidate& candidate : list.best()) {
        const double reluctance = acceptance.Reluctance(own_choices, ++rank);
        if (scenario.keep_lists() || acceptance.InReach(reluctance)) {
          part.suggestions.push_back({{user, candidate.user}, candidate.score, reluctance, rank});
        }
      }
      part.served += rank > 0 ? 1 : 0;
      part.shown += rank;
    }
  });

  Round round;
  round.audience = audience.size();
  for (Round& part : parts) {
    round.served += part.served;
    round.shown += part.shown;
    const std::vector<Suggestion> suggestions = std::move(part.suggestions);
    round.suggestions.insert(round.suggestions.end(), suggestions.begin(), suggestions.end());
  }
  acceptance.Decide(round.suggestions);
  if (!scenario.keep_lists()) {
    std::erase_if(round.suggestions, [](const Suggestion& one) { return !one.accepted; });
  }
  return round;
}

}  // namespace linkloop
