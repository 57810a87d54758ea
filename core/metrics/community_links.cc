#include "core/metrics/community_links.h"

#include <algorithm>
#include <vector>

#include "core/metrics/distribution.h"
#include "core/sort.h"

namespace linkloop {

void MeasureCommunityLinks(const Graph& graph, std::span<const Label> labels, size_t communities,
                           Readings& readings) {
  std::vector<Volume> volumes(graph.users());
  std::vector<uint64_t> pairs;
  for (UserId user = 0; user < graph.users(); ++user) {
    volumes[labels[user]] += {graph.degrees(user).out, graph.degrees(user).in};
    for (const UserId other : graph.out(user)) {
      if (labels[other] != labels[user])
        pairs.push_back(uint64_t{labels[user]} << 32 | labels[other]);
    }
  }
  int64_t expected = 0;
  for (const Volume volume : volumes) expected += int64_t{volume.out} * volume.in;
  SetModularityComplement(readings, graph.links() - std::ssize(pairs), expected, graph.links());

  Sort(pairs);
  Distribution counts;
  for (auto first = pairs.begin(); first != pairs.end();) {
    const auto end =
        std::find_if(first, pairs.end(), [&](uint64_t pair) { return pair != *first; });
    counts.Move(0, static_cast<uint32_t>(end - first));
    first = end;
  }
  counts.SetEvenness(readings, "icgc", static_cast<int64_t>(communities * (communities - 1)));
}

}  // namespace linkloop
