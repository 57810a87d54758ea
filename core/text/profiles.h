// What each user has written so far, as tf-idf vectors of unit length.
//
// A term's weight is its count in all the user's text, times ln(N / n), where N users have any text
// and n have used the term.

#ifndef LINKLOOP_CORE_TEXT_PROFILES_H_
#define LINKLOOP_CORE_TEXT_PROFILES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/batch.h"
#include "core/state.h"

namespace linkloop {

// One use of a term.
struct Word {
  UserId user;
  uint32_t term;
};

struct Weighted {
  uint32_t key;  // A term or a user.
  double weight;
};

// Numbers terms in order of first use, and those first used together by their hash. So neither the
// order of the texts nor a later text can change the order of a sum over terms.
class TermOrder {
 public:
  // The words come with their terms as indices into `hashes`.
  void Renumber(std::span<Word> words, std::span<const uint64_t> hashes);

 private:
  std::vector<uint32_t> numbers_;  // From 1, or 0 if not yet used.
  uint32_t count_ = 0;
};

class TextProfiles {
 public:
  void Add(std::span<const Word> words);

  // Brings the vectors up to date with the words added, for this many users.
  void Weigh(uint32_t users);

  // By ascending term. Empty for a user without text, or whose every term all others use too.
  std::span<const Weighted> operator[](UserId user) const {
    return {weights_.data() + ends_[user], ends_[user + 1] - ends_[user]};
  }

  uint32_t users() const { return static_cast<uint32_t>(ends_.size() - 1); }

  // All terms are below this.
  uint32_t terms() const { return terms_; }

  void Keep(State& state);

 private:
  struct Count {
    uint64_t key;  // The user, and then the term.
    uint64_t count;
  };

  void CountWaiting();

  std::vector<uint64_t> waiting_;
  std::vector<Count> counts_;  // Ascending.
  uint32_t terms_ = 0;
  bool weighed_ = true;
  std::vector<Weighted> weights_;
  std::vector<size_t> ends_ = {0};
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_TEXT_PROFILES_H_
