// Communities and their directed modularity, which is exact for the partition that is kept.
//
// Between re-optimisations, users near changed links move, and two communities merge as soon as a
// new link makes that a clear gain. That alone drifts below a fresh search, since communities
// cannot split, so a batch can ask for a search of the whole graph. The caller decides when,
// because all arms must do it on the same steps for the tracker's error to cancel between them.

#ifndef LINKLOOP_CORE_METRICS_COMMUNITIES_H_
#define LINKLOOP_CORE_METRICS_COMMUNITIES_H_

#include <cstdint>
#include <vector>

#include "core/draws.h"
#include "core/metrics/community/bridges.h"
#include "core/metrics/community/partition.h"
#include "core/metrics/tracker.h"

namespace linkloop {

class Communities final : public Tracker {
 public:
  explicit Communities(Chance chance) : chance_(chance) {}

  void Update(const Graph& graph, const Change& change) override;
  void Measure(const Graph& graph, Readings& readings) const override;
  void Keep(const Graph& graph, State& state) override;

  // By user. A newcomer starts with their own number for a label.
  const std::vector<Label>& labels() const { return partition_.labels(); }

  size_t count() const { return partition_.count(); }

  // The users whose label the last update may have changed, ascending.
  const std::vector<UserId>& moved() const { return moved_; }

 private:
  void PlaceNewLeaves(const Graph& graph, const Change& change);
  void FollowLinks(const Graph& graph, const Change& change);
  void Unsettle(const Graph& graph, UserId user);
  void MoveUnsettled(const Graph& graph);
  void MoveIfBetter(const Graph& graph, UserId user);
  void MergeAcross(const Graph& graph, std::span<const Link> added);
  void MovePieceIfBetter(const Graph& graph, UserId first);
  void Reoptimise(const Graph& graph);

  Chance chance_;
  uint64_t step_ = 0;
  Partition partition_;
  int64_t inside_ = 0;            // Links within communities.
  std::vector<uint32_t> unrest_;  // By user: the reasons to move since they were last looked at.
  std::vector<UserId> unsettled_;
  std::vector<UserId> moved_;
  std::vector<UserId> linked_;  // All who have had a link since the last search, perhaps repeated.
  Bridges bridges_;
  std::vector<bool> in_piece_;  // By user. All false between calls.
  Tally tally_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_COMMUNITIES_H_
