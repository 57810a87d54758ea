// The paths user -> contact -> target of one round's audience, laid out for summing.
//
// A target's potential is the weight of all the round's contacts that lead to it, and so bounds its
// sum for any one user. Targets are ranked by falling potential, and each contact's targets are
// listed by rank. The sums that are added to most are then adjacent in the cache, and once a list
// has a floor the rest of every contact's targets can be skipped from one rank on.
//
// Building it reads each contact's links once, however large the rest of the graph is.

#ifndef LINKLOOP_CORE_PREDICT_TWO_HOP_INDEX_H_
#define LINKLOOP_CORE_PREDICT_TWO_HOP_INDEX_H_

#include <cstdint>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/user_marks.h"
#include "core/predict/two_hop_bounds.h"

namespace linkloop {

struct TwoHopRule {
  Side contacts;  // Of the user.
  Side onward;    // From a contact to the targets.
  Side inward;    // The reverse.
  double (*weight)(const Graph& graph, UserId contact);

  // Whether the score is the sum over the size of the union of `contacts` and `inward`, rather
  // than the sum itself. The weights must then be 1.
  bool over_union = false;
};

class TwoHopIndex {
 public:
  // Lists are padded to whole blocks with ranks from targets() to targets() + kBlock - 1.
  static constexpr uint32_t kBlock = 4;

  // From `head` on, ranks() holds the contact's targets within the head and then the others.
  struct Contact {
    double weight = 0;
    size_t head = 0;
    uint32_t head_size = 0;
    uint32_t tail_size = 0;
  };

  void Build(const Graph& graph, Users audience, const TwoHopRule& rule);

  // For a contact of someone in the audience.
  const Contact& contact(UserId user) const { return contacts_[contact_numbers_[user]]; }
  const uint32_t* ranks() const { return ranks_.data(); }

  // The ranks that are always summed, to find a floor for the others.
  uint32_t head() const { return dense() ? dense_parts_ * RankSet::kRanks : kShortHead; }

  // Whether contacts reach so much of the head that they have each part of it as a set too.
  bool dense() const { return dense_parts_ > 0; }
  const RankSet& head_set(const Contact& contact, uint32_t first_rank) const {
    return head_sets_[first_rank / RankSet::kRanks * contacts_.size() +
                      (&contact - contacts_.data())];
  }

  uint32_t targets() const { return static_cast<uint32_t>(targets_.size()); }
  UserId target(uint32_t rank) const { return targets_[rank]; }
  uint64_t hash(uint32_t rank) const { return hashes_[rank]; }

  // By rank, the size of the inward side, if the rule is over the union. Padded to a multiple
  // of 64.
  const double* sizes() const { return sizes_.data(); }

  // The number of targets whose potential is at least `sum`.
  uint32_t Reaching(double sum) const;

 private:
  static constexpr uint32_t kShortHead = 256;

  struct Reached {
    double potential = 0;
    uint32_t paths = 0;
  };

  void CollectContacts(const Graph& graph, Users audience, const TwoHopRule& rule);
  void RankTargets(const Graph& graph, const TwoHopRule& rule);
  uint32_t CountDenseParts(const Graph& graph, Users audience, const TwoHopRule& rule) const;
  void MakeHeadSets();
  void GatherByTarget(const Graph& graph, const TwoHopRule& rule);
  void ListByRank(const Graph& graph, const TwoHopRule& rule);

  std::vector<UserId> contact_users_;
  std::vector<uint32_t>
      contact_numbers_;  // By user. It is 0, which has no contact, for all others.
  std::vector<Contact> contacts_;
  std::vector<uint32_t> ranks_;
  std::vector<UserId> targets_;
  std::vector<uint64_t> hashes_;
  std::vector<float> potentials_;  // By rank, rounded up.
  std::vector<double> sizes_;
  uint32_t dense_parts_ = 0;
  std::vector<RankSet> head_sets_;

  // Used while building.
  UserMarks marks_;
  std::vector<Reached> reached_;  // By user. All 0 between rounds.
  size_t paths_ = 0;
  std::vector<uint32_t> by_target_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TWO_HOP_INDEX_H_
