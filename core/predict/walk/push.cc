#include "core/predict/walk/push.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

constexpr size_t kLeastHubLinks = 256;

constexpr size_t kCyclesALink = 5;
constexpr size_t kCyclesACredit = 100;

// A hub keeps this many of its scores, and a user takes this many from one tier of them. After each
// stride of scores, the next must be greater by as much again to be taken.
uint32_t Kept(uint32_t length) { return 4096 + 16 * length; }
uint32_t FromATier(uint32_t length) { return 32 + 4 * length; }
constexpr double kStride = 2;

// What a hub passes to another goes on to many, so it counts at this share of the tolerance.
constexpr double kBetweenHubs = 0.3;

// Candidates within this share of the list's last score are scored again, if they have few
// in-links.
constexpr double kCloseCall = 0.45;
constexpr size_t kMostPulledLinks = 64;

}  // namespace

// The pushes from one source. It works in the thread's own room, so only one exists at a time.
class WalkPush::Search {
 public:
  // Without a list, every user counts as a candidate.
  Search(const WalkPush& owner, UserId source, const Shortlist* list, uint32_t length)
      : owner_(owner),
        walk_(owner.walk_),
        list_(list),
        length_(length),
        start_(owner.ties_.StartOf(owner.graph_, source)),
        room_(Room::ForThisThread(walk_.states())) {}

  void Arrive(uint32_t state) {
    room_.arrived.Add(state, 1);
    room_.first.push_back(state);
  }

  const SparseSums<double>& Run(double floor, bool uses_hubs) {
    for (uint32_t links = 1; !room_.arrived.keys().empty(); ++links) {
      Settle(/*counts=*/walk_.longest == 0 || links > 1);
      if (links == walk_.longest) break;
      Choose(floor);
      for (const auto& [state, weight] : room_.pushes) {
        const uint32_t hub = owner_.states_[state].hub;
        if (hub == WalkGraph::kNone || !uses_hubs) {
          room_.arrived.Add(walk_.next[state], weight);
          cycles_ += kCyclesALink * walk_.next[state].size();
        } else {
          TakeFrom(owner_.hubs_[hub], weight, std::max(floor, floor_));
        }
      }
    }
    return room_.scores;
  }

  // Weight that still waits can decide a close call. So the first states, and then those
  // candidates, take what their in-links hold now.
  void PullCloseCalls() {
    if (walk_.longest > 0 || walk_.backward_states > 0) return;
    for (const uint32_t state : room_.first) Pull(state, 1, kLeastHubLinks);
    CreditPulls();
    RaiseFloor();
    for (const uint32_t state : room_.scores.keys()) {
      if (room_.scores[state] >= kCloseCall * floor_) Pull(state, 0, kMostPulledLinks);
    }
    CreditPulls();
  }

  bool fell_short() const { return room_.leaders.size() < length_; }
  size_t cycles() const { return cycles_; }
  bool exhausted_a_hub() const { return exhausted_a_hub_; }

 private:
  struct Progress {
    double waiting = 0;
    bool pushed = false;
    bool leads = false;
  };

  struct Room {
    static Room& ForThisThread(uint32_t states) {
      thread_local Room room;
      room.scores.Drain([&](uint32_t state, double) { room.progress[state] = {}; });
      room.leaders.clear();
      room.first.clear();
      room.arrived.Reserve(states);
      room.scores.Reserve(states);
      if (room.progress.size() < states) room.progress.resize(states);
      return room;
    }

    SparseSums<double> arrived;  // Over the last link.
    SparseSums<double> scores;   // Has every state that was reached.
    std::vector<Progress> progress;
    std::vector<uint32_t> first;  // One link from the source.
    std::vector<uint32_t> changed;
    std::vector<uint32_t> leaders;  // The candidates whose score is at least `floor_`.
    std::vector<double> values;
    std::vector<std::pair<uint32_t, double>> pushes;
    std::vector<std::pair<uint32_t, double>> pulls;
  };

  bool Takes(UserId user) const { return list_ == nullptr || list_->Takes(user); }

  void Credit(uint32_t state, double score) {
    cycles_ += kCyclesACredit;
    room_.scores.Add(state, score + std::numeric_limits<double>::min());
    if (room_.scores[state] <= floor_ || score == 0 || room_.progress[state].leads) return;
    if (!Takes(walk_.user[state])) return;
    room_.progress[state].leads = true;
    room_.leaders.push_back(state);
  }

  // `weight` is what comes straight from the source.
  void Pull(uint32_t state, double weight, size_t most_links) {
    const Users before = owner_.graph_.side(walk_.user[state], Reversed(walk_.side));
    if (before.size() > most_links) return;
    for (const UserId user : before) {
      const uint32_t other = walk_.state_of[user];
      if (other == WalkGraph::kNone || room_.scores[other] <= kLeastWeight) continue;
      weight += room_.scores[other] / owner_.states_[other].worth * owner_.states_[other].gain;
    }
    const double more = weight * owner_.states_[state].worth - room_.scores[state];
    if (more > 0) room_.pulls.emplace_back(state, more);
  }

  void CreditPulls() {
    for (const auto& [state, more] : room_.pulls) room_.scores.Add(state, more);
    room_.pulls.clear();
  }

  // Turns what has arrived into scores and waiting weight.
  void Settle(bool counts) {
    room_.changed.clear();
    room_.arrived.Drain([&](uint32_t state, double weight) {
      const State& constants = owner_.states_[state];
      Credit(state, counts ? weight * constants.worth : 0);
      if (constants.gain == 0) return;
      // Weight must not wait in a walk with a limit, since it would then go further.
      double& waiting = room_.progress[state].waiting;
      waiting = (walk_.longest == 0 ? waiting : 0) + weight;
      room_.changed.push_back(state);
    });
  }

  void RaiseFloor() {
    if (fell_short()) return;
    std::vector<double>& values = room_.values;
    values.clear();
    for (const uint32_t state : room_.leaders) values.push_back(room_.scores[state]);
    std::ranges::nth_element(values, values.begin() + length_ - 1, std::greater());
    floor_ = values[length_ - 1];
    uint32_t kept = 0;
    std::erase_if(room_.leaders, [&](uint32_t state) {
      const double score = room_.scores[state];
      room_.progress[state].leads = score > floor_ || (score == floor_ && ++kept <= length_);
      return !room_.progress[state].leads;
    });
  }

  // Until the list can be filled, its least score stands in for the last, and every state that is
  // reached is pushed once, so that all who can be reached are.
  void Choose(double known_floor) {
    RaiseFloor();
    double floor = std::max(floor_, known_floor);
    const bool explores = floor == 0;
    if (explores) {
      floor = std::numeric_limits<double>::infinity();
      for (const uint32_t state : room_.leaders) floor = std::min(floor, room_.scores[state]);
    }
    room_.pushes.clear();
    for (const uint32_t state : room_.changed) {
      const State& constants = owner_.states_[state];
      Progress& progress = room_.progress[state];
      const bool urgent = progress.waiting * constants.urgency > owner_.tolerance_ * floor;
      const bool unexplored = explores && (!progress.pushed || walk_.longest > 0);
      if (!urgent && !unexplored) continue;
      progress.pushed = true;
      const double weight = constants.gain * std::exchange(progress.waiting, 0);
      if (weight > kLeastWeight) room_.pushes.emplace_back(state, weight);
    }
  }

  void TakeFrom(const Hub& hub, double weight, double floor) {
    for (const auto& [importance, state, score] : hub.hubs) {
      if (weight * importance <= kBetweenHubs * owner_.tolerance_ * floor) break;
      Credit(state, weight * score);
    }
    uint32_t candidates = floor > 0 ? length_ : 0;
    double strides = 1;
    for (const Tiers::Tier& tier : hub.scores.tiers()) {
      const double score = weight * tier.value;
      if (score <= owner_.tolerance_ * floor * strides) break;
      uint32_t left = FromATier(owner_.length_);
      const bool whole = hub.scores.Read(tier, start_, [&](uint32_t state, uint64_t) {
        Credit(state, score);
        strides += 1 / kStride;
        if (!Takes(walk_.user[state])) return true;
        if (++candidates == length_) floor = score;
        return --left > 0;
      });
      exhausted_a_hub_ = exhausted_a_hub_ || !whole;
    }
    exhausted_a_hub_ = exhausted_a_hub_ || !hub.complete;
  }

  const WalkPush& owner_;
  const WalkGraph& walk_;
  const Shortlist* list_;
  uint32_t length_;
  uint64_t start_;
  Room& room_;
  double floor_ = 0;
  bool exhausted_a_hub_ = false;
  size_t cycles_ = 0;
};

WalkPush::WalkPush(const Graph& graph, const WalkGraph& walk, const std::vector<double>& yield,
                   const Request& request, double tolerance, bool shares_hubs)
    : graph_(graph),
      walk_(walk),
      ties_(request.rules.ties),
      length_(request.rules.length),
      tolerance_(tolerance),
      far_pairs_(request.far_pairs) {
  states_.reserve(walk.states());
  for (uint32_t state = 0; state < walk.states(); ++state) {
    const auto links = static_cast<double>(std::max<size_t>(walk.next[state].size(), 1));
    const double urgency = std::min(walk.gain[state] * yield[state] / links, 1e30);
    states_.push_back(
        {walk.gain[state], walk.worth[state], static_cast<float>(urgency), WalkGraph::kNone});
  }
  if (shares_hubs && walk.longest == 0) SumFromHubs(request);
}

// Hubs go in classes of falling size, each of which draws on those before.
void WalkPush::SumFromHubs(const Request& request) {
  // A hub's sums pay only if several of the audience are likely to use them.
  least_hub_links_ =
      std::max(kLeastHubLinks, 4 * size_t{graph_.users()} / (request.audience.size() + 1));
  std::map<int, std::vector<uint32_t>, std::greater<>> classes;
  for (uint32_t state = 0; state < walk_.states(); ++state) {
    const size_t links = walk_.next[state].size();
    if (links >= least_hub_links_)
      classes[static_cast<int>(std::bit_width(links))].push_back(state);
  }
  for (const auto& entry : classes) {
    const std::vector<uint32_t>& states = entry.second;
    const size_t first = hubs_.size();
    hubs_.resize(first + states.size());
    tbb::parallel_for(size_t{0}, states.size(),
                      [&](size_t i) { hubs_[first + i] = SumFrom(states[i]); });
    for (size_t i = 0; i < states.size(); ++i) {
      State& state = states_[states[i]];
      state.hub = static_cast<uint32_t>(first + i);
      const std::span<const Tiers::Tier> tiers = hubs_[state.hub].scores.tiers();
      const double top = tiers.empty() ? 0 : tiers.front().value;
      state.urgency = static_cast<float>(std::min(state.gain * top, 1e30));
    }
  }
}

WalkPush::Hub WalkPush::SumFrom(uint32_t state) const {
  Search search(*this, walk_.user[state], nullptr, 2 * length_);
  for (const uint32_t other : walk_.next[state]) search.Arrive(other);
  const SparseSums<double>& scores = search.Run(0, /*uses_hubs=*/true);
  search.PullCloseCalls();
  Hub hub;
  std::vector<uint32_t> others;
  std::vector<double> values;
  for (const uint32_t other : scores.keys()) {
    const double score = scores[other];
    if (score <= kLeastWeight) continue;
    if (walk_.next[other].size() >= least_hub_links_) {
      const State& constants = states_[other];
      hub.hubs.push_back(
          {score * std::max(1.0, constants.urgency / constants.worth), other, score});
    } else {
      others.push_back(other);
      values.push_back(score);
    }
  }
  std::ranges::stable_sort(hub.hubs, std::greater(), &ToHub::importance);
  hub.hubs.resize(std::min<size_t>(hub.hubs.size(), Kept(length_)));
  double least = kLeastWeight;
  if (values.size() > Kept(length_)) {
    std::ranges::nth_element(values, values.begin() + Kept(length_), std::greater());
    least = values[Kept(length_)] * (1 - 1e-9);
  }
  std::vector<Tiers::Entry> entries;
  for (const uint32_t other : others) {
    if (scores[other] <= least) continue;
    entries.push_back(
        {scores[other], ties_.PointOf(graph_, walk_.user[other]) >> 32 << 32 | other});
  }
  hub.scores = Tiers(entries);
  hub.complete = search.fell_short();
  return hub;
}

const SparseSums<double>& WalkPush::Spread(Users contacts, const Shortlist& list, double floor,
                                           size_t& cycles) const {
  size_t length = list.length() + (list.probing() ? contacts.size() + 1 : 0);
  if (list.probing() && far_pairs_) {
    length = graph_.users() + 1;
    floor = 0;
  }
  for (bool uses_hubs = true;; uses_hubs = false) {
    Search search(*this, list.user(), &list, static_cast<uint32_t>(length));
    for (const UserId contact : contacts) search.Arrive(walk_.state_of[contact]);
    const SparseSums<double>& scores = search.Run(floor, uses_hubs);
    cycles += search.cycles();
    if (search.exhausted_a_hub() && search.fell_short()) continue;
    search.PullCloseCalls();
    return scores;
  }
}

}  // namespace linkloop
