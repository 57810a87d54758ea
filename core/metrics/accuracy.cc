#include "core/metrics/accuracy.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"

namespace linkloop {

void Accuracy::Open(const Lists& lists, const Graph& graph, std::span<const Label> labels) {
  lists_ = lists;
  if (!lists.shown.empty()) first_.resize(graph.users());
  hit_.assign(lists.shown.size(), false);
  hits_ = 0;
  labels_.assign(labels.begin(), labels.end());
  links_.clear();
  lists.ForEach([&](std::span<const Link> list) {
    const UserId user = list.front().source;
    first_[user] = list.data() - lists.shown.data();
    if (labels.empty()) return;
    for (const UserId contact : graph.out(user)) links_.push_back({user, contact});
  });
}

bool Accuracy::Add(Link link) {
  if (link.source >= first_.size()) return false;
  const std::span<const Link> shown = lists_.shown;
  for (size_t i = first_[link.source]; i < shown.size() && shown[i].source == link.source; ++i) {
    if (i == first_[link.source] && !labels_.empty()) links_.push_back(link);
    if (shown[i].target != link.target || hit_[i]) continue;
    hit_[i] = true;
    ++hits_;
    return true;
  }
  return false;
}

double Accuracy::IntentAwareGain(std::span<const Link> list) const {
  const auto links = std::ranges::equal_range(links_, list.front().source, {}, &Link::source);
  absl::flat_hash_map<Label, double> intents;
  double gain = 0;
  for (size_t rank = 0; rank < list.size(); ++rank) {
    if (!hit_[&list[rank] - lists_.shown.data()]) continue;
    const Label label = labels_[list[rank].target];
    const auto [intent, is_new] = intents.try_emplace(label);
    if (is_new) {
      const auto inside = std::ranges::count_if(links, [&](Link link) {
        return link.target < labels_.size() && labels_[link.target] == label;
      });
      intent->second = static_cast<double>(inside) / static_cast<double>(links.size());
    }
    gain += (intent->second /= 2) / static_cast<double>(rank + 1);
  }
  return gain;
}

void Accuracy::Measure(Readings& readings) {
  SetRatio(readings, "precision", hits_, static_cast<int64_t>(lists_.audience * lists_.length));
  if (labels_.empty() || lists_.audience == 0) return;
  std::ranges::sort(links_);
  links_.erase(std::unique(links_.begin(), links_.end()), links_.end());
  double gain = 0;
  lists_.ForEach([&](std::span<const Link> list) { gain += IntentAwareGain(list); });
  readings["err_ia"] = gain / static_cast<double>(lists_.audience);
}

void Accuracy::Keep(State& state, std::span<const Link> shown) {
  lists_.shown = shown;
  std::vector<uint32_t> hit(hit_.begin(), hit_.end());
  state.Keep("audience", lists_.audience);
  state.Keep("length", lists_.length);
  state.Keep("first", first_);
  state.Keep("hit", hit);
  state.Keep("hits", hits_);
  state.Keep("labels", labels_);
  state.Keep("links", links_);
  hit_.assign(hit.begin(), hit.end());
}

}  // namespace linkloop
