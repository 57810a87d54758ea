#ifndef LINKLOOP_SIM_ENGINE_PAST_ACTIVITY_H_
#define LINKLOOP_SIM_ENGINE_PAST_ACTIVITY_H_

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/draws.h"
#include "core/graph/batch.h"

namespace linkloop {

// Who is active beyond the end of the log: each user, independently, as often as they were within
// it. So audiences keep the log's mean size.
class PastActivity {
 public:
  PastActivity() = default;

  // `active_rounds` has, by user, in how many of the log's `rounds` they were active.
  PastActivity(std::span<const uint32_t> active_rounds, uint32_t rounds);

  double mean() const { return mean_; }

  // Ascending. Skips from one active user to the next, so it costs about as much as it returns.
  std::vector<UserId> Draw(Draws draws) const;

 private:
  std::map<uint32_t, std::vector<UserId>> users_;  // By their number of active rounds.
  uint32_t rounds_ = 0;
  double mean_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_PAST_ACTIVITY_H_
