#include "sim/engine/round.h"

#include <algorithm>
#include <utility>

#include "oneapi/tbb/parallel_for.h"

namespace linkloop {

Round HoldRound(const Society& society, Users audience, ListsOf lists_of,
                const Acceptance& acceptance, Draws choices, bool keep_lists) {
  constexpr size_t kUsersAPart = Predictor::kBatch;
  std::vector<Round> parts((audience.size() + kUsersAPart - 1) / kUsersAPart);
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t index) {
    Round& part = parts[index];
    std::vector<double> reluctances;
    const size_t first = index * kUsersAPart;
    const Users batch = audience.subspan(first, std::min(kUsersAPart, audience.size() - first));
    lists_of(first, batch, [&](size_t i, std::span<const Candidate> list) {
      const UserId user = batch[i];
      if (list.empty()) return;
      if (part.served++ == 0) part.shown.reserve(list.size() * (batch.size() - i));
      reluctances.resize(list.size());
      acceptance.Weigh(society, user, list, choices.For(society.graph.hash(user)), reluctances);
      for (uint32_t place = 0; place < list.size(); ++place) {
        const Link link = {user, list[place].user};
        part.shown.push_back(link);
        if (keep_lists || acceptance.InReach(reluctances[place])) {
          part.suggestions.push_back({link, list[place].score, reluctances[place], place + 1});
        }
      }
    });
  });

  Round round;
  round.audience = audience.size();
  size_t shown = 0;
  for (const Round& part : parts) shown += part.shown.size();
  round.shown.reserve(shown);
  for (Round& held : parts) {
    const Round part = std::move(held);
    round.served += part.served;
    round.shown.insert(round.shown.end(), part.shown.begin(), part.shown.end());
    round.suggestions.insert(round.suggestions.end(), part.suggestions.begin(),
                             part.suggestions.end());
  }
  acceptance.Decide(round.suggestions);
  if (!keep_lists) {
    std::erase_if(round.suggestions, [](const Suggestion& one) { return !one.accepted; });
  }
  return round;
}

}  // namespace linkloop
