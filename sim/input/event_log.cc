#include "sim/input/event_log.h"

#include <algorithm>
#include <set>

namespace linkloop {

std::vector<Word> EventLog::WordsOf(std::span<const Event> some) const {
  std::vector<Word> words;
  if (posts.entries() == 0) return words;
  const auto earlier = [&](uint32_t a, uint32_t b) {
    return std::ranges::lexicographical_compare(posts[a], posts[b]);
  };
  std::set<uint32_t, decltype(earlier)> posted(earlier);  // By this source at this instant.
  for (size_t i = 0; i < some.size(); ++i) {
    const Event& event = some[i];
    if (i > 0 && (some[i - 1].time != event.time || some[i - 1].link.source != event.link.source)) {
      posted.clear();
    }
    if (!posted.insert(event.post).second) continue;
    for (const uint32_t term : posts[event.post]) words.push_back({event.link.source, term});
  }
  return words;
}

}  // namespace linkloop
