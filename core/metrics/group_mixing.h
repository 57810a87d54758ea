// How links fall among groups that are given, not found. A link costs constant time.

#ifndef LINKLOOP_CORE_METRICS_GROUP_MIXING_H_
#define LINKLOOP_CORE_METRICS_GROUP_MIXING_H_

#include <cstdint>
#include <vector>

#include "core/metrics/tracker.h"

namespace linkloop {

struct Groups {
  bool known(UserId user) const { return of[user] < count; }

  uint32_t count = 0;
  std::vector<uint32_t> of;  // By user: their group, or `count` for none. Empty without groups.
};

class GroupMixing final : public Tracker {
 public:
  explicit GroupMixing(const Groups& groups) : groups_(groups), totals_(groups.count + 1) {}

  void Update(const Graph& graph, const Change& change) override;

  // Over the links whose two users both have a group.
  void Measure(const Graph& graph, Readings& readings) const override;

  // One group's shares of all users and links.
  void MeasureGroup(const Graph& graph, uint32_t group, Readings& readings) const;

 private:
  struct Totals {
    int64_t users = 0;
    int64_t in_from_anyone = 0;
    int64_t in = 0;
    int64_t out = 0;
  };

  void Count(Link link, int64_t change);

  const Groups& groups_;
  std::vector<Totals> totals_;  // By group, and then for the users without.
  int64_t links_ = 0;
  int64_t inside_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_GROUP_MIXING_H_
