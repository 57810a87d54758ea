// The platform's side of an arm: the lists that its policies show.

#ifndef LINKLOOP_SIM_ENGINE_RECOMMENDER_H_
#define LINKLOOP_SIM_ENGINE_RECOMMENDER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/metrics/network.h"
#include "core/predict/predictor.h"
#include "sim/engine/round.h"
#include "sim/engine/timeline.h"
#include "sim/scenario/plan.h"

namespace linkloop {

class Recommender {
 public:
  // `network` is the arm's.
  Recommender(const Plan& plan, const Schedule& schedule, const Network& network,
              const EventLog& log, Chance chance);

  // For a step whose policy has a predictor. The audience ascends.
  absl::StatusOr<Round> Recommend(uint32_t step, Users audience, const TextProfiles& text);

  // Keeps what was shown and not accepted off its user's list, if the policy has a cooldown.
  void NoteDeclined(uint32_t step, const Round& round);

  // Follows every step, once the network has.
  void Observe(const Step& step);

  void Keep(State& state);

 private:
  // A predictor and what it recommends from.
  struct Source {
    std::unique_ptr<Predictor> predictor;
    const TrackedGraph* seen = nullptr;
    const Communities* communities = nullptr;
  };

  struct Declined {
    UserId account;
    uint32_t last_step;  // In which it is kept off.
  };

  class ListMaker;

  Source& SourceOf(const Policy& policy);

  const Plan& plan_;
  const Schedule& schedule_;
  const Network& network_;
  const EventLog& log_;
  Chance chance_;

  // The log's own network, if a policy has feedback off.
  std::optional<Communities> organic_communities_;
  std::optional<TrackedGraph> organic_;
  // By predictor and whether feedback is off. Policies that agree in both share one.
  std::map<std::pair<std::string, bool>, Source> sources_;

  std::vector<std::vector<Declined>> declined_;  // By user.
  std::vector<bool> withdrawn_;                  // By account, within a round.
  std::vector<uint32_t> exposures_;              // By account, within a round that has a cap.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_RECOMMENDER_H_
