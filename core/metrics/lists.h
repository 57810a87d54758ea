// Measures of one round's lists (Sanz-Cruzado and Castells, Beyond Accuracy in Link Prediction).
// They serve a run and an offline evaluation alike.

#ifndef LINKLOOP_CORE_METRICS_LISTS_H_
#define LINKLOOP_CORE_METRICS_LISTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/graph.h"
#include "core/metrics/community/partition.h"
#include "core/metrics/tracker.h"
#include "core/text/profiles.h"

namespace linkloop {

struct Lists {
  // Calls `visit` with each list that is not empty.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (size_t first = 0, end = 0; first < shown.size(); first = end) {
      while (end < shown.size() && shown[end].source == shown[first].source) ++end;
      visit(shown.subspan(first, end - first));
    }
  }

  uint64_t served() const {
    uint64_t count = 0;
    ForEach([&](std::span<const Link>) { ++count; });
    return count;
  }

  std::span<const Link> shown;  // List after list, each by rank.
  uint64_t audience = 0;
  uint32_t length = 0;
};

// The network as the lists found it.
struct Surroundings {
  const Graph& graph;
  std::span<const Label> labels;  // Needed only for crecall.
  size_t communities;
  const TextProfiles& text;
};

// Sets those of these that are wanted:
//
// ltn      1 - the mean in-degree of an entry, over the number of users.
// pgc      1 - the Gini index of how often each user is shown.
// crecall  The share of the communities that a list covers, as a mean over the audience.
// mpd      The harmonic mean of the distances from users to their entries, less 2.
// aew      1 - the mean over entries u -> v of the Jaccard index of out(u) less v and in(v) less u,
//          in the graph that has every entry as a link too.
// unexp    The mean cosine distance of an entry's text from that of the user's contacts.
// ild      The same, from that of the list's other entries. Both leave out users without text.
void MeasureLists(const Lists& lists, const Surroundings& around, const Wanted& wanted,
                  Readings& readings);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_LISTS_H_
