// The best candidates for one user. The rules of who is a candidate and of how ties fall live here,
// so a predictor only offers scores.

#ifndef LINKLOOP_CORE_PREDICT_SHORTLIST_H_
#define LINKLOOP_CORE_PREDICT_SHORTLIST_H_

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/draws.h"
#include "core/graph/graph.h"
#include "core/predict/ties.h"

namespace linkloop {

// Scores are compared at 32 significant bits, so that round-off does not split a tie.
inline constexpr uint64_t kHalfScoreStep = uint64_t{1} << 20;

inline double RoundedScore(double score) {
  return std::bit_cast<double>((std::bit_cast<uint64_t>(score) + kHalfScoreStep) &
                               ~(2 * kHalfScoreStep - 1));
}

struct Candidate {
  UserId user;
  double score;
  uint64_t tie_break;
};

// What all the lists of a round share.
struct ListRules {
  uint32_t length = 0;
  Ties ties = {Draws(), {}};
  Draws sampling = Draws();
  const std::vector<bool>* withdrawn = nullptr;  // By user: the accounts that nobody can be shown.
  bool fill = false;                             // Whether Fill() will be called.
};

// Holds only the best so far, so all but a few offers end at one comparison.
class Shortlist {
 public:
  static constexpr double kLeastScore = 1e-300;

  // Starts the list of `user`. One list serves many users in turn.
  void Open(const Graph& graph, UserId user, const ListRules& rules);

  // Keeps an account off this list too. Comes before any offer.
  void Bar(UserId other) {
    barred_count_ += Admits(other) ? 1 : 0;
    barred_[other] = stamp_;
  }

  // Makes an open list into a question for the scores of these users, candidates or not. It then
  // admits everyone, never fills, and has the answers in probed().
  void Probe(Users probes);
  bool probing() const { return !probes_.empty(); }
  Users probes() const { return probes_; }
  double probed(UserId other) const { return probed_[other]; }

  // If the list is probing, offers `score(user)` for each probe and returns true.
  template <typename Score>
  bool Answer(Score score) {
    for (const UserId other : probes_) probed_[other] = score(other);
    return probing();
  }

  UserId user() const { return user_; }
  uint32_t length() const { return static_cast<uint32_t>(best_.size()); }
  uint32_t room() const { return length() - size_; }

  // Candidates are everyone but the user, their neighbours and those barred.
  bool Admits(UserId other) const { return barred_[other] != stamp_; }

  // Whether a high enough score would get in.
  bool Takes(UserId other) const { return Admits(other) && !Withdrawn(other); }

  // No score below this can get in. It is positive, and only rises.
  double floor() const { return floor_; }

  // Anyone may be offered, once.
  void Offer(UserId other, double score) {
    if (score >= floor_ && Admits(other)) Insert(other, score, TieBreak(other));
  }

  // The same for a caller who has their hash at hand. Nothing else is read about someone who only
  // ties with the last entry, and loses.
  void Offer(UserId other, uint64_t hash, double score) {
    if (score < floor_) return;
    const uint64_t tie_break = places_.empty() ? ties_.Bits(hash) : TieBreak(other);
    if (score < above_last_ && tie_break < best_.back().tie_break) return;
    if (Admits(other)) Insert(other, score, tie_break);
  }

  bool takes_negative() const { return fill_ && room() > 0; }

  // Takes negative scores too. A predictor must offer all of those while takes_negative().
  void OfferAny(UserId other, double score) {
    if (score >= 0 || !fill_ || !Takes(other)) return Offer(other, score);
    negative_.push_back({other, RoundedScore(score), TieBreak(other)});
    Bar(other);
  }

  // Fills the room that is left with a uniform sample of the candidates among `count` users, of
  // whom `at(i)` is the i-th, without visiting them all. `score(user)` is at most any offered yet.
  // None of them may be withdrawn.
  template <typename At, typename Score>
  void FillFrom(uint32_t count, At at, Score score) {
    if (count <= 4 * (uint64_t{barred_count_} + length()) || !places_.empty()) {
      for (uint32_t i = 0; i < count; ++i) Offer(at(i), score(at(i)));
      return;
    }
    for (uint64_t attempt = 0; room() > 0; ++attempt) {
      const UserId other = at(sampling_.Below(count, attempt));
      Offer(other, score(other));
      barred_[other] = stamp_;
    }
  }

  // After the last offer, gives the room that is left to scores of 0, and then to negative ones.
  void Fill();

  // A draw for this round, user and candidate.
  uint64_t Draw(UserId other) const { return ties_.Bits(graph_->hash(other)); }

  // Of equal scores, the greater one ranks first.
  uint64_t TieBreak(UserId other) const { return places_.empty() ? Draw(other) : ~places_[other]; }

  // The list, best first.
  std::span<const Candidate> best() const { return {best_.data(), size_}; }

 private:
  bool Withdrawn(UserId other) const { return withdrawn_ != nullptr && (*withdrawn_)[other]; }
  void AdmitAll();
  void Insert(UserId other, double score, uint64_t tie_break);

  const Graph* graph_ = nullptr;
  const std::vector<bool>* withdrawn_ = nullptr;
  UserId user_ = 0;
  uint32_t size_ = 0;
  Draws ties_;
  std::span<const uint32_t> places_;
  Draws sampling_;
  double floor_ = 0;
  double above_last_ = 0;         // The least score that beats the last of a full list.
  std::vector<Candidate> best_;   // The first `size_`, best first.
  std::vector<uint16_t> barred_;  // By user: equal to `stamp_` for those who are no candidates.
  uint16_t stamp_ = 0;
  uint32_t barred_count_ = 0;
  bool fill_ = false;
  std::vector<Candidate> negative_;
  Users probes_;
  std::vector<double> probed_;  // By user.
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_SHORTLIST_H_
