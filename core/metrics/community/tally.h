#ifndef LINKLOOP_CORE_METRICS_COMMUNITY_TALLY_H_
#define LINKLOOP_CORE_METRICS_COMMUNITY_TALLY_H_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace linkloop {

using Label = uint32_t;

// Some links, either way, that lead to one node or community.
struct Arc {
  uint32_t node;
  uint32_t links;
};

// Sums the links of one node by the label at their other end.
class Tally {
 public:
  static constexpr Label kNoLabel = ~Label{0};
  static constexpr size_t kMany = 16;

  // Makes room for labels below `bound`.
  void Reserve(size_t bound) {
    if (links_.size() >= bound) return;
    links_.resize(bound);
    sums_.resize(bound + 1);
  }

  // `list(add)` calls `add(label, links)` for each link or bundle of links. It is called twice,
  // since noting new labels while summing would make each link wait for the one before. The sums
  // are in order of first appearance, and last until the next call.
  template <typename List>
  std::span<const Arc> Count(List list, Label except = kNoLabel) {
    uint32_t* const links = links_.data();
    list([links](Label label, uint32_t count) { links[label] += count; });
    if (except != kNoLabel) links[except] = 0;
    Arc* next = sums_.data();
    list([links, &next](Label label, uint32_t /*count*/) {
      const uint32_t sum = std::exchange(links[label], 0);
      *next = {label, sum};
      next += sum != 0 ? 1 : 0;
    });
    return {sums_.data(), next};
  }

  // The same for `size` positive counts whose labels are likely to repeat. Among many, a new label
  // is rare enough for a branch, and one pass does.
  template <typename List>
  std::span<const Arc> CountByCommunity(size_t size, List list) {
    if (size < kMany) return Count(list);
    uint32_t* const links = links_.data();
    Arc* next = sums_.data();
    list([links, &next](Label label, uint32_t count) {
      if (links[label] == 0) [[unlikely]]
        next++->node = label;
      links[label] += count;
    });
    const std::span sums(sums_.data(), next);
    for (Arc& sum : sums) sum.links = std::exchange(links[sum.node], 0);
    return sums;
  }

 private:
  std::vector<uint32_t> links_;  // All 0 between calls.
  std::vector<Arc> sums_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITY_TALLY_H_
