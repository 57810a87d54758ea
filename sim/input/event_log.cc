#include "sim/input/event_log.h"

#include <algorithm>
#include <set>

#include "core/draws.h"

namespace linkloop {

void EventLog::AddUser(absl::string_view id, absl::string_view handle) {
  handles.Set(ids.size(), handle);
  ids.Append(id);
  hashes.push_back(HashText(id));
}

std::vector<Word> EventLog::WordsOf(std::span<const Event> some) const {
  const Adjacency& posts = texts.posts;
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
