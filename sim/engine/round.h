#ifndef LINKLOOP_SIM_ENGINE_ROUND_H_
#define LINKLOOP_SIM_ENGINE_ROUND_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/predict/predictor.h"
#include "sim/engine/acceptance.h"

namespace linkloop {

// What one round showed and what came of it.
struct Round {
  uint64_t audience = 0;
  uint64_t served = 0;
  std::optional<uint64_t> budget{};
  std::vector<Link> shown{};  // By user and rank.
  // By user and rank: all if lists are kept, otherwise the accepted ones.
  std::vector<Suggestion> suggestions{};
  std::optional<Fit> fit{};
};

// Takes the list of the i-th of some users.
using TakeList = absl::FunctionRef<void(size_t i, std::span<const Candidate>)>;

// Hands over in turn the lists of a batch, which starts at `first` in the audience. Runs for many
// batches at once.
using ListsOf = absl::FunctionRef<void(size_t first, Users batch, TakeList)>;

// Shows each user of the audience their list, as parallel tasks, and decides what they accept.
// `choices` are the round's draws.
Round HoldRound(const Society& society, Users audience, ListsOf lists_of,
                const Acceptance& acceptance, Draws choices, bool keep_lists);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_ROUND_H_
