#ifndef LINKLOOP_CORE_GRAPH_ADJACENCY_H_
#define LINKLOOP_CORE_GRAPH_ADJACENCY_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace linkloop {

// Lists of numbers that lie end to end, for a structure that is built once and then only read.
class Adjacency {
 public:
  using List = std::span<const uint32_t>;

  uint32_t lists() const { return static_cast<uint32_t>(ends_.size() - 1); }
  size_t entries() const { return entries_.size(); }

  List operator[](uint32_t list) const {
    return {entries_.data() + ends_[list], ends_[list + 1] - ends_[list]};
  }

  // The number of entries in the lists before this one.
  size_t start(uint32_t list) const { return ends_[list]; }

  void Add(uint32_t entry) { entries_.push_back(entry); }
  void EndList() { ends_.push_back(entries_.size()); }

  // For each number below `bound`, the lists that hold it, ascending.
  Adjacency Transposed(uint32_t bound) const {
    Adjacency result;
    result.entries_.resize(entries());
    result.ends_.resize(size_t{bound} + 2);
    for (const uint32_t entry : entries_) ++result.ends_[entry + 2];
    std::partial_sum(result.ends_.begin(), result.ends_.end(), result.ends_.begin());
    for (uint32_t list = 0; list < lists(); ++list) {
      for (const uint32_t entry : (*this)[list]) result.entries_[result.ends_[entry + 1]++] = list;
    }
    result.ends_.pop_back();
    return result;
  }

 private:
  std::vector<size_t> ends_ = {0};
  std::vector<uint32_t> entries_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_GRAPH_ADJACENCY_H_
