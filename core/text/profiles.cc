#include "core/text/profiles.h"

#include <algorithm>
#include <cmath>

#include "core/sort.h"

namespace linkloop {

void TextProfiles::Add(std::span<const Word> words) {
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
  if (waiting_.empty()) return ends_.resize(size_t{users} + 1, weights_.size());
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
      const double weight = count->count * rarity[term];
      if (weight > 0) weights_.push_back({term, weight});
      squares += weight * weight;
    }
    const double length = std::sqrt(squares);
    for (Weighted& entry : std::span(weights_).subspan(ends_.back())) entry.weight /= length;
    ends_.push_back(weights_.size());
  }
}

}  // namespace linkloop
