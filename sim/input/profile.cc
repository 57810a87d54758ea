#include "sim/input/profile.h"

#include <algorithm>
#include <bit>

#include "core/sort.h"

namespace linkloop {

LogProfile ProfileOf(const EventLog& log) {
  LogProfile profile;
  const Time first = log.summary.first_time();
  // With more users, a key below has room for only 16 periods.
  profile.period =
      RoundDuration((log.summary.last_time() - first) / (log.ids.size() < 1 << 29 ? 20 : 8));
  const Duration alignment = std::min(profile.period, kDay);
  const Time origin = first - (first % alignment + alignment) % alignment;
  for (Time start = origin; start <= log.summary.last_time(); start += profile.period) {
    profile.periods.push_back({.start = start});
  }

  // The link, and then the period. Sorting these is quicker than a hash table of links.
  std::vector<uint64_t> keys;
  keys.reserve(log.events.size());
  const auto bits = std::bit_width(profile.periods.size() - 1);
  uint64_t index = 0;
  std::vector<bool> is_source(log.ids.size());
  std::vector<bool> is_target(log.ids.size());
  std::vector<uint64_t> by_type(log.types.size());
  uint32_t users = 0;
  for (const Event& event : log.events) {
    while (event.time >= profile.periods[index].start + profile.period) ++index;
    LogProfile::Period& period = profile.periods[index];
    const uint32_t users_now = std::max({users, event.link.source + 1, event.link.target + 1});
    ++period.events;
    period.new_users += users_now - users;
    keys.push_back((uint64_t{event.link.source} * log.ids.size() + event.link.target) << bits |
                   index);
    users = users_now;
    is_source[event.link.source] = true;
    is_target[event.link.target] = true;
    ++by_type[event.type];
  }
  Sort(keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    const int is_new = i == 0 || keys[i] >> bits != keys[i - 1] >> bits ? 1 : 0;
    profile.periods[keys[i] & ((1 << bits) - 1)].new_links += is_new;
    profile.links += is_new;
  }
  profile.sources = std::count(is_source.begin(), is_source.end(), true);
  profile.targets = std::count(is_target.begin(), is_target.end(), true);
  for (size_t type = 0; type < by_type.size(); ++type) {
    if (!log.types[type].empty()) profile.events_by_type[log.types[type]] = by_type[type];
  }
  return profile;
}

}  // namespace linkloop
