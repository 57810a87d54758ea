// The paths user -> contact -> target of one round's audience, laid out for summing.
//
// A target's potential is the weight of all the round's contacts that lead to it, and so bounds its
// sum for any one user. Targets are ranked by falling potential, so the sums that are added to most
// are adjacent in the cache. The first ranks are the head, and each further tier ends at twice the
// rank at which it starts. A contact's targets are listed tier by tier, so once a list has a floor
// the rest of every contact's targets can be skipped from one tier on.
//
// Building it reads each contact's links twice, however large the rest of the graph is.

#ifndef LINKLOOP_CORE_PREDICT_TWO_HOP_INDEX_H_
#define LINKLOOP_CORE_PREDICT_TWO_HOP_INDEX_H_

#include <cstdint>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/user_set.h"
#include "core/predict/head_sets.h"

namespace linkloop {

struct TwoHopRule {
  Side contacts;  // Of the user.
  Side onward;    // From a contact to the targets.
  double (*weight)(const Graph& graph, UserId contact);

  // Whether the score is the sum over the size of the union of the user's contacts and those
  // who lead to the target, rather than the sum itself. The weights must then be 1.
  bool over_union = false;
};

class TwoHopIndex {
 public:
  // Lists are padded to whole blocks with ranks from targets() to targets() + kBlock - 1.
  static constexpr uint32_t kBlock = 4;
  static constexpr uint32_t kNoRank = UINT32_MAX;

  // From `head` on, ranks() holds the contact's targets within the head and then the others.
  struct Contact {
    double weight = 0;
    size_t head = 0;
    uint32_t head_size = 0;
    uint32_t tail_size = 0;
  };

  void Build(const Graph& graph, Users audience, const TwoHopRule& rule);

  // For a contact of someone in the audience. Those without targets share the number 0.
  uint32_t number_of(UserId contact) const { return contact_numbers_[contact]; }
  const Contact& contact(uint32_t number) const { return contacts_[number]; }
  const uint32_t* ranks() const { return ranks_.data(); }

  // The ranks that are always summed, to find a floor for the others.
  uint32_t head() const { return dense() ? head_sets_.parts() * RankSet::kRanks : kShortHead; }

  // Whether contacts reach so much of the head that they have each part of it as a set too.
  bool dense() const { return head_sets_.parts() > 0; }
  const HeadSets& head_sets() const { return head_sets_; }

  uint32_t targets() const { return static_cast<uint32_t>(targets_.size()); }
  UserId target(uint32_t rank) const { return targets_[rank]; }
  uint32_t rank_of(UserId user) const { return rank_of_[user]; }  // Or kNoRank.
  uint64_t hash(uint32_t rank) const { return hashes_[rank]; }

  // By rank, how many users lead to the target, if the rule is over the union. Padded to a multiple
  // of 64.
  const double* sizes() const { return sizes_.data(); }

  // Whether a sum from this rank on can be as high.
  bool Reaches(uint32_t rank, double sum) const {
    return rank < targets() && potentials_[rank] >= sum;
  }

 private:
  static constexpr uint32_t kShortHead = 256;

  void CollectContacts(const Graph& graph, Users audience, const TwoHopRule& rule);
  template <typename Note>
  void SumPotentials(const Graph& graph, const TwoHopRule& rule, Note note);
  void RankTargets(const Graph& graph, const TwoHopRule& rule);
  uint32_t CountDenseParts(const Graph& graph, Users audience, const TwoHopRule& rule) const;
  void ListTargets(uint32_t number, Users targets);

  std::vector<UserId> contact_users_;
  std::vector<uint32_t> contact_numbers_;  // By user.
  std::vector<Contact> contacts_;
  std::vector<uint32_t> ranks_;
  std::vector<UserId> targets_;
  std::vector<uint64_t> hashes_;
  std::vector<float> potentials_;  // By rank, rounded up.
  std::vector<double> sizes_;
  std::vector<uint32_t> rank_of_;  // By user.
  HeadSets head_sets_;

  // Used while building.
  UserSet marks_;
  std::vector<double> reached_;  // By user, the potential. All 0 between rounds.
  size_t paths_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TWO_HOP_INDEX_H_
