#include "sim/input/profile.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"

namespace linkloop {

LogProfile ProfileOf(const EventLog& log) {
  LogProfile profile;
  const Time first = log.summary.first_time();
  profile.period = RoundDuration((log.summary.last_time() - first) / 20);
  const Duration alignment = std::min(profile.period, kDay);
  const Time origin = first - (first % alignment + alignment) % alignment;
  for (Time start = origin; start <= log.summary.last_time(); start += profile.period) {
    profile.periods.push_back({.start = start});
  }

  absl::flat_hash_set<Link> links(log.ids.size());
  std::vector<bool> is_source(log.ids.size());
  std::vector<bool> is_target(log.ids.size());
  std::vector<uint64_t> by_type(log.types.size());
  uint32_t users = 0;
  for (const Event& event : log.events) {
    LogProfile::Period& period = profile.periods[(event.time - origin) / profile.period];
    const uint32_t users_now = std::max({users, event.link.source + 1, event.link.target + 1});
    ++period.events;
    period.new_users += users_now - users;
    period.new_links += links.insert(event.link).second ? 1 : 0;
    users = users_now;
    is_source[event.link.source] = true;
    is_target[event.link.target] = true;
    ++by_type[event.type];
  }
  profile.links = links.size();
  profile.sources = std::count(is_source.begin(), is_source.end(), true);
  profile.targets = std::count(is_target.begin(), is_target.end(), true);
  for (size_t type = 0; type < by_type.size(); ++type) {
    if (!log.types[type].empty()) profile.events_by_type[log.types[type]] = by_type[type];
  }
  return profile;
}

}  // namespace linkloop
