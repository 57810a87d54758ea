#include "core/predict/walk/walk_lists.h"

#include <algorithm>
#include <utility>

#include "core/status.h"

namespace linkloop {

WalkLists::WalkLists(const Graph& graph, Walk walk, Ties ties)
    : graph_(graph), walk_(std::move(walk)), ties_(ties), states_(graph, walk_) {}

absl::Status WalkLists::SumJumps(double tolerance) {
  if (walk_.jump == 0) return absl::OkStatus();
  const double error = graph_.links() < 20'000 ? 1e-12 : std::min(tolerance, 1e-5);
  std::vector<double> ends(states_.states());
  for (uint32_t state = 0; state < ends.size(); ++state) ends[state] = states_.gain[state] == 0;
  LINKLOOP_ASSIGN(stranded_, states_.SumsFrom(ends, error));
  if (walk_.jumps_back) return absl::OkStatus();

  // Each user's score for themselves is their worth, which is the same for all.
  after_jump_ = states_.SumsTo(graph_, walk_, error);
  double total = graph_.users();
  for (const double sum : after_jump_) total += sum;
  for (double& sum : after_jump_) sum = (1 + sum) / total;
  unreached_ = 1 / total;
  std::vector<Tiers::Entry> entries;
  entries.reserve(graph_.users());
  for (UserId user = 0; user < graph_.users(); ++user) {
    entries.push_back({AfterJump(user), ties_.PointOf(graph_, user)});
  }
  by_jump_ = Tiers(entries);
  return absl::OkStatus();
}

double WalkLists::AfterJump(UserId user) const {
  if (walk_.jump == 0 || walk_.jumps_back) return 0;
  const uint32_t state = states_.state_of[user];
  return state == WalkGraph::kNone ? unreached_ : after_jump_[state];
}

WalkRows::Source WalkLists::SourceFor(UserId user) const {
  const Users contacts = graph_.side(user, walk_.side);
  if (contacts.empty()) return {contacts, 1, walk_.jumps_back ? 0 : walk_.jump};
  WalkRows::Source source = {contacts, walk_.start(user), 0};
  for (size_t i = 0; walk_.jump > 0 && i < contacts.size(); ++i) {
    const uint32_t state = states_.state_of[contacts[i]];
    const double gain = states_.gain[state];
    source.jump += walk_.jump * source.start * (gain == 0 ? 1 : gain * stranded_[state]);
  }
  // Each jump back starts the same walks again, so they make a geometric series.
  if (walk_.jumps_back) source.start /= 1 - std::exchange(source.jump, 0);
  return source;
}

std::vector<WalkRows::Source> WalkLists::SourcesFor(Users users) const {
  std::vector<WalkRows::Source> sources;
  for (const UserId user : users) sources.push_back(SourceFor(user));
  return sources;
}

// Calls `visit(user, score)` for enough of the best whom jumps alone give a score.
template <typename Reached, typename Visit>
void WalkLists::ForBestUnreached(double jump, const Shortlist& list, Reached reached,
                                 Visit visit) const {
  if (jump == 0) return;
  uint32_t left = list.length();
  const uint64_t start = ties_.StartOf(graph_, list.user());
  for (const Tiers::Tier& tier : by_jump_.tiers()) {
    const auto take = [&](UserId user, uint64_t) {
      if (!list.Takes(user) || reached(states_.state_of[user])) return true;
      visit(user, jump * tier.value);
      return --left > 0;
    };
    if (jump * tier.value < list.floor() || !by_jump_.Read(tier, start, take)) return;
  }
}

// `own(state)` is the score of a state that was reached, jumps included.
template <typename Reached, typename Own>
bool WalkLists::Answer(double jump, Reached reached, Own own, Shortlist& list) const {
  return list.Answer([&](UserId user) {
    const uint32_t state = states_.state_of[user];
    return reached(state) ? own(state) : jump * AfterJump(user);
  });
}

bool WalkLists::OfferFromRows(const WalkRows& rows, const WalkRows::Source& source,
                              const WalkRows::Scores& scores, size_t lane, Shortlist& list) const {
  const auto reached = [](uint32_t state) { return state != WalkGraph::kNone; };
  const auto own = [&](uint32_t state) { return rows.Score(scores, lane, source.start, state); };
  if (Answer(source.jump, reached, own, list)) return true;
  if (!rows.Offer(scores, lane, source.start, list)) return false;
  ForBestUnreached(source.jump, list, reached,
                   [&](UserId user, double score) { list.Offer(user, score); });
  return true;
}

size_t WalkLists::OfferFromPushes(const WalkPush& push, Shortlist& list) const {
  const WalkRows::Source source = SourceFor(list.user());
  double floor = 0;
  uint32_t found = 0;
  ForBestUnreached(
      source.jump, list, [](uint32_t) { return false; },
      [&](UserId, double score) { floor = ++found == list.length() ? score : 0; });
  size_t cycles = 0;
  const SparseSums<double>& sums = push.Spread(source.contacts, list, floor / source.start, cycles);
  const auto reached = [&](uint32_t state) { return state != WalkGraph::kNone && sums[state] > 0; };
  const auto own = [&](uint32_t state) {
    const double walked = sums[state] > WalkPush::kLeastWeight ? source.start * sums[state] : 0;
    return source.jump > 0 ? walked + source.jump * after_jump_[state] : walked;
  };
  if (Answer(source.jump, reached, own, list)) return cycles;
  for (const uint32_t state : sums.keys()) {
    if (const double score = own(state); score >= list.floor())
      list.Offer(states_.user[state], score);
  }
  ForBestUnreached(source.jump, list, reached,
                   [&](UserId user, double score) { list.Offer(user, score); });
  return cycles;
}

}  // namespace linkloop
