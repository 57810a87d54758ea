#include "sim/engine/round.h"

#include <algorithm>
#include <utility>

#include "oneapi/tbb/parallel_for.h"

namespace linkloop {

Round HoldRound(const Society& society, Users audience, ListOf list_of,
                const Acceptance& acceptance, Draws choices, bool keep_lists) {
  constexpr size_t kUsersAPart = 32;
  std::vector<Round> parts((audience.size() + kUsersAPart - 1) / kUsersAPart);
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t index) {
    Round& part = parts[index];
    std::vector<double> reluctances;
    const size_t end = std::min(audience.size(), (index + 1) * kUsersAPart);
    for (size_t i = index * kUsersAPart; i < end; ++i) {
      const UserId user = audience[i];
      const std::span<const Candidate> list = list_of(i);
      if (list.empty()) continue;
      if (part.served++ == 0) part.shown.reserve(list.size() * (end - i));
      reluctances.resize(list.size());
      acceptance.Weigh(society, user, list, choices.For(society.graph.hash(user)), reluctances);
      for (uint32_t place = 0; place < list.size(); ++place) {
        const Link link = {user, list[place].user};
        part.shown.push_back(link);
        if (keep_lists || acceptance.InReach(reluctances[place])) {
          part.suggestions.push_back({link, list[place].score, reluctances[place], place + 1});
        }
      }
    }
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
