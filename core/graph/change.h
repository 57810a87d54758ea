// A batch arranged by user, which is how the graph and the trackers consume it.

#ifndef LINKLOOP_CORE_GRAPH_CHANGE_H_
#define LINKLOOP_CORE_GRAPH_CHANGE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/batch.h"
#include "core/graph/graph.h"

namespace linkloop {

// A changed link as one of its two users sees it.
struct LinkEnd {
  uint32_t bits;  // other << 2 | incoming << 1 | added

  UserId other() const { return bits >> 2; }
  Relation direction() const { return (bits & 2) != 0 ? kLinkedFrom : kLinksTo; }
  bool added() const { return (bits & 1) != 0; }
};

// A user who gains or loses a link.
struct Touch {
  UserId user;
  Degrees before;
  uint32_t first_end;
  uint32_t end_count;
};

class Change {
 public:
  // `graph` has the batch's users but not yet its links.
  void Reset(Batch batch, const Graph& graph);

  const Batch& batch() const { return batch_; }

  // The users from this one on are new.
  UserId first_arrival() const {
    return static_cast<UserId>(touch_of_.size() - batch_.arrivals.size());
  }

  // Ascending by user.
  std::span<const Touch> touched() const { return touched_; }

  // Ascending by the other user.
  std::span<const LinkEnd> ends(const Touch& touch) const {
    return {ends_.data() + touch.first_end, touch.end_count};
  }

  // The entry of a user who is touched.
  const Touch& touch(UserId user) const { return touched_[touch_of_[user]]; }

 private:
  Batch batch_;
  std::vector<Touch> touched_;
  std::vector<LinkEnd> ends_;
  std::vector<uint32_t> touch_of_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_GRAPH_CHANGE_H_
