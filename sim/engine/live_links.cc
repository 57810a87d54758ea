#include "sim/engine/live_links.h"

namespace linkloop {

bool LiveLinks::IsLast(const TimedLink& touch) const {
  const auto entry = last_touch_.find(touch.link);
  return entry != last_touch_.end() && entry->second.time == touch.time;
}

// Touches that have been overtaken are cleared out, so that memory follows the links.
void LiveLinks::Queue(const TimedLink& touch) {
  touches_.push_back(touch);
  if (touches_.size() < 4 * size() + 1024) return;
  std::erase_if(touches_, [&](const TimedLink& one) { return !IsLast(one); });
}

std::vector<Link> LiveLinks::Lapse(Time now) {
  std::vector<Link> lapsed;
  for (; !touches_.empty() && touches_.front().time + *lifetime_ < now; touches_.pop_front()) {
    if (!IsLast(touches_.front())) continue;
    lapsed.push_back(touches_.front().link);
    last_touch_.erase(lapsed.back());
  }
  return lapsed;
}

void LiveLinks::Keep(State& state) {
  std::vector<TimedLink> links;
  std::ranges::copy_if(touches_, std::back_inserter(links),
                       [&](const TimedLink& one) { return IsLast(one); });
  if (!lifetime_) {
    for (const auto& [link, stamp] : last_touch_) links.push_back({link, 0});
  }
  std::vector<int> tags(links.size());
  for (size_t i = 0; i < links.size(); ++i) tags[i] = *TagOf(links[i].link);
  state.Keep("live_links", links);
  state.Keep("tags", tags);
  for (size_t i = 0; state.restoring() && i < links.size(); ++i)
    Touch(links[i].link, links[i].time, tags[i]);
}

}  // namespace linkloop
