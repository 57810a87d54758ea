// The best candidates for one user. The rules of who is a candidate and of how ties fall live here,
// so a predictor only offers scores.

#ifndef LINKLOOP_CORE_PREDICT_SHORTLIST_H_
#define LINKLOOP_CORE_PREDICT_SHORTLIST_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"

namespace linkloop {

struct Candidate {
  UserId user;
  double score;
  uint64_t tie_break;
};

// Holds only the best so far, so all but a few offers end at one comparison.
class Shortlist {
 public:
  // Starts the list of `user`, given the draws of the round. One list serves many users in turn.
  // `withdrawn` marks, by user, the accounts that nobody can be shown.
  void Open(const Graph& graph, UserId user, uint32_t length, Draws ties, Draws sampling,
            const std::vector<bool>* withdrawn = nullptr);

  // Keeps an account off this list too. Comes before any offer.
  void Bar(UserId other) {
    barred_count_ += Admits(other) ? 1 : 0;
    barred_[other] = stamp_;
  }

  UserId user() const { return user_; }
  uint32_t length() const { return static_cast<uint32_t>(best_.size()); }
  uint32_t room() const { return length() - size_; }

  // Candidates are everyone but the user, their neighbours and those barred.
  bool Admits(UserId other) const { return barred_[other] != stamp_; }

  // No score below this can get in. It is positive, and only rises.
  double floor() const { return floor_; }

  // Anyone may be offered, once.
  void Offer(UserId other, double score) {
    if (score >= floor_ && Admits(other)) Insert(other, score);
  }

  // Fills the room that is left with a uniform sample of the candidates among `count` users, of
  // whom `at(i)` is the i-th, without visiting them all. `score(user)` is at most any offered yet.
  // None of them may be withdrawn.
  template <typename At, typename Score>
  void FillFrom(uint32_t count, At at, Score score) {
    if (count <= 4 * (uint64_t{barred_count_} + length())) {
      for (uint32_t i = 0; i < count; ++i) Offer(at(i), score(at(i)));
      return;
    }
    for (uint64_t attempt = 0; room() > 0; ++attempt) {
      const UserId other = at(sampling_.Below(count, attempt));
      Offer(other, score(other));
      barred_[other] = stamp_;
    }
  }

  // A draw for this round, user and candidate. Of equal scores, the greater draw ranks first.
  uint64_t TieBreak(UserId other) const { return ties_.Bits(graph_->hash(other)); }

  // The list, best first.
  std::span<const Candidate> best() const { return {best_.data(), size_}; }

 private:
  void Insert(UserId other, double score);

  const Graph* graph_ = nullptr;
  const std::vector<bool>* withdrawn_ = nullptr;
  UserId user_ = 0;
  uint32_t size_ = 0;
  Draws ties_;
  Draws sampling_;
  double floor_ = 0;
  std::vector<Candidate> best_;   // The first `size_`, best first.
  std::vector<uint16_t> barred_;  // By user: equal to `stamp_` for those who are no candidates.
  uint16_t stamp_ = 0;
  uint32_t barred_count_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_SHORTLIST_H_
