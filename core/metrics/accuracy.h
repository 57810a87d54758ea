// How well one round's lists foretell the links that follow.

#ifndef LINKLOOP_CORE_METRICS_ACCURACY_H_
#define LINKLOOP_CORE_METRICS_ACCURACY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/graph.h"
#include "core/metrics/lists.h"

namespace linkloop {

class Accuracy {
 public:
  // The lists must last until the next call. Given `labels`, the communities of `graph` as the
  // lists found it, it measures err_ia too.
  void Open(const Lists& lists, const Graph& graph, std::span<const Label> labels = {});

  // Takes a link that came later. Says whether it is a hit that has not come before.
  bool Add(Link link);

  // precision: hits over the length of a list times the audience.
  // err_ia: the mean over the audience of the sum over hits of p(c) 2^-(j + 1) / rank, where c is
  // the hit's community, j the earlier hits in it, and p(c) its share of the user's out-links, old
  // and new.
  void Measure(Readings& readings);

  // `shown` are the lists of the last Open(), or a copy.
  void Keep(State& state, std::span<const Link> shown);

 private:
  double IntentAwareGain(std::span<const Link> list) const;

  Lists lists_;
  std::vector<size_t> first_;  // By user: where their entries start, if they have any.
  std::vector<bool> hit_;      // By entry.
  int64_t hits_ = 0;
  std::vector<Label> labels_;
  std::vector<Link> links_;  // Old and new, of the users with a list.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_ACCURACY_H_
