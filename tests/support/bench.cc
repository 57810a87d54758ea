#include "tests/support/bench.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gtest/gtest.h"

namespace linkloop {

absl::Status Bench::TryToFollow(Batch batch, Users audience, bool far_pairs) {
  Apply(std::move(batch), graph_, change_);
  everyone_.resize(graph_.users());
  std::iota(everyone_.begin(), everyone_.end(), 0);
  text_.Weigh(graph_.users());
  predictor_->Observe(graph_, change_);
  return predictor_->Prepare(graph_, {audience.empty() ? everyone_ : audience, RulesFor(10, 0),
                                      &text_, &features_, nullptr, far_pairs});
}

void Bench::Follow(Batch batch, Users audience, bool far_pairs) {
  const absl::Status status = TryToFollow(std::move(batch), audience, far_pairs);
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

std::vector<UserId> Bench::Recommend(UserId user, uint32_t length, uint64_t round) {
  list_.Open(graph_, user, RulesFor(length, round));
  predictor_->Score(graph_, {&user, 1}, [&](size_t, auto offer) { offer(list_); });
  std::vector<UserId> users;
  for (const Candidate& candidate : list_.best()) users.push_back(candidate.user);
  return users;
}

Scores Bench::Probe(UserId user) {
  list_.Open(graph_, user, RulesFor(10, 0));
  list_.Probe(everyone_);
  predictor_->Score(graph_, {&user, 1}, [&](size_t, auto offer) { offer(list_); });
  Scores scores;
  for (const UserId other : everyone_) scores.push_back(list_.probed(other));
  return scores;
}

std::vector<UserId> Bench::Rank(const Scores& scores) const {
  const std::set<UserId> known = plain_.Neighbours(list_.user(), kEitherWay);
  std::vector<UserId> users;
  for (UserId user = 0; user < plain_.users(); ++user) {
    if (scores[user] > 0 && user != list_.user() && !known.contains(user)) users.push_back(user);
  }
  std::ranges::sort(users, [&](UserId a, UserId b) {
    if (std::abs(scores[a] - scores[b]) > 1e-12 * scores[a]) return scores[a] > scores[b];
    return list_.TieBreak(a) > list_.TieBreak(b);
  });
  users.resize(std::min<size_t>(users.size(), list_.length()));
  return users;
}

void Bench::ExpectLists(const std::vector<Scores>& exact, uint32_t length, double relative,
                        double absolute) {
  for (size_t first = 0; first < everyone_.size() && !testing::Test::HasFailure();
       first += Predictor::kBatch) {
    const Users batch =
        Users(everyone_).subspan(first, std::min(Predictor::kBatch, everyone_.size() - first));
    predictor_->Score(graph_, batch, [&](size_t i, auto offer) {
      SCOPED_TRACE("user " + std::to_string(batch[i]));
      list_.Open(graph_, batch[i], RulesFor(length, 0));
      offer(list_);
      const Scores& scores = exact[batch[i]];
      const std::vector<UserId> best = Rank(scores);
      for (size_t rank = 0; rank < std::max(best.size(), list_.best().size()); ++rank) {
        const double due = rank < best.size() ? scores[best[rank]] : 0;
        const bool listed = rank < list_.best().size();
        ASSERT_NEAR(listed ? list_.best()[rank].score : 0, due, relative * due + absolute);
        if (!listed) continue;
        ASSERT_NEAR(scores[list_.best()[rank].user], due, 2 * (relative * due + absolute));
      }
    });
  }
}

}  // namespace linkloop
