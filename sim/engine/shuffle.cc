#include "sim/engine/shuffle.h"

#include <utility>

#include "absl/container/flat_hash_set.h"

namespace linkloop {

void ShuffleTargets(const Graph& graph, Draws draws, std::span<Link> links) {
  // Each link is offered about twice this many swaps.
  constexpr uint32_t kPasses = 6;
  absl::flat_hash_set<Link> dealt(links.begin(), links.end());
  const auto possible = [&](Link link) {
    return link.source != link.target && !dealt.contains(link) &&
           graph.relation(link.source, link.target) == 0;
  };
  for (uint32_t pass = 0; pass < kPasses; ++pass) {
    const Draws partners = draws.For(pass);
    for (size_t i = 0; i < links.size(); ++i) {
      Link& a = links[i];
      Link& b = links[partners.Below(links.size(), i)];
      if (!possible({a.source, b.target}) || !possible({b.source, a.target})) continue;
      dealt.erase(a);
      dealt.erase(b);
      std::swap(a.target, b.target);
      dealt.insert({a, b});
    }
  }
}

}  // namespace linkloop
