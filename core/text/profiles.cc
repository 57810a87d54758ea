#include "core/text/profiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/sort.h"

namespace linkloop {

void TermOrder::Renumber(std::span<Word> words, std::span<const uint64_t> hashes) {
  numbers_.resize(hashes.size());
  std::vector<uint32_t> fresh;
  for (const Word& word : words) {
    if (numbers_[word.term] == 0) fresh.push_back(word.term);
  }
  SortDistinct(fresh);
  std::ranges::sort(fresh, {}, [&](uint32_t term) { return hashes[term]; });
  for (const uint32_t term : fresh) numbers_[term] = ++count_;
  for (Word& word : words) word.term = numbers_[word.term] - 1;
}

void TextProfiles::Add(std::span<const Word> words) {
  weighed_ = weighed_ && words.empty();
  for (const auto [user, term] : words) {
    waiting_.push_back(uint64_t{user} << 32 | term);
    terms_ = std::max(terms_, term + 1);
  }
}

void TextProfiles::CountWaiting() {
  Sort(waiting_);
  std::vector<Count> merged;
  merged.reserve(counts_.size() + waiting_.size());
  auto old = counts_.begin();
  for (const uint64_t key : waiting_) {
    for (; old != counts_.end() && old->key <= key; ++old) merged.push_back(*old);
    if (merged.empty() || merged.back().key != key) merged.push_back({key, 0});
    ++merged.back().count;
  }
  merged.insert(merged.end(), old, counts_.end());
  counts_ = std::move(merged);
  waiting_.clear();
}

void TextProfiles::Weigh(uint32_t users) {
  if (std::exchange(weighed_, true)) return ends_.resize(size_t{users} + 1, weights_.size());
  CountWaiting();
  std::vector<double> rarity(terms_);
  double writers = 0;
  for (size_t i = 0; i < counts_.size(); ++i) {
    ++rarity[static_cast<uint32_t>(counts_[i].key)];
    writers += i == 0 || counts_[i].key >> 32 != counts_[i - 1].key >> 32 ? 1 : 0;
  }
  for (double& value : rarity) value = value > 0 ? std::log(writers / value) : 0;

  weights_.clear();
  ends_ = {0};
  auto count = counts_.begin();
  for (UserId user = 0; user < users; ++user) {
    double squares = 0;
    for (; count != counts_.end() && count->key >> 32 == user; ++count) {
      const auto term = static_cast<uint32_t>(count->key);
      const double weight = static_cast<double>(count->count) * rarity[term];
      if (weight > 0) weights_.push_back({term, weight});
      squares += weight * weight;
    }
    const double length = std::sqrt(squares);
    for (Weighted& entry : std::span(weights_).subspan(ends_.back())) entry.weight /= length;
    ends_.push_back(weights_.size());
  }
}

void TextProfiles::Keep(State& state) {
  if (!waiting_.empty()) CountWaiting();
  state.Keep("word_counts", counts_);
  state.Keep("terms", terms_);
  if (state.restoring()) weighed_ = false;
}

}  // namespace linkloop
