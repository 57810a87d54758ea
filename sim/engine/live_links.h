#ifndef LINKLOOP_SIM_ENGINE_LIVE_LINKS_H_
#define LINKLOOP_SIM_ENGINE_LIVE_LINKS_H_

#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/graph/batch.h"
#include "core/state.h"
#include "sim/time.h"

namespace linkloop {

struct TimedLink {
  Link link;
  Time time = 0;
};

// A set of links, each of which lapses a lifetime after it was last touched, if there is a
// lifetime.
class LiveLinks {
 public:
  explicit LiveLinks(std::optional<Duration> lifetime) : lifetime_(lifetime) {}

  size_t size() const { return last_touch_.size(); }
  void Prefetch(Link link) const { last_touch_.prefetch(link); }

  // What it was last touched with, if it is there.
  std::optional<int> TagOf(Link link) const {
    const auto entry = last_touch_.find(link);
    return entry == last_touch_.end() ? std::nullopt
                                      : std::optional(static_cast<int>(entry->second.tag));
  }

  // Times must not go back. The tag is from 0 to 7. True if the link is new.
  bool Touch(Link link, Time time, int tag = 0) {
    const auto [entry, is_new] = last_touch_.try_emplace(link);
    const bool later = is_new || entry->second.time != time;
    entry->second = {time, tag};
    if (lifetime_ && later) Queue({link, time});
    return is_new;
  }

  // True if the link was there.
  bool Erase(Link link) { return last_touch_.erase(link) > 0; }

  // Removes and returns the links with last touch + lifetime < now.
  std::vector<Link> Lapse(Time now);

  void Keep(State& state);

 private:
  struct Stamp {
    Time time : 60;
    int64_t tag : 4;
  };

  bool IsLast(const TimedLink& touch) const;
  void Queue(const TimedLink& touch);

  std::optional<Duration> lifetime_;
  absl::flat_hash_map<Link, Stamp> last_touch_;
  std::deque<TimedLink> touches_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_ENGINE_LIVE_LINKS_H_
