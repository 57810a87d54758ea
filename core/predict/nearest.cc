#include "core/predict/nearest.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "core/sort.h"
#include "core/sparse_sums.h"

namespace linkloop {

class Nearest::Search {
 public:
  Search(const Nearest& owner, UserId user)
      : owner_(owner), user_(user), start_(owner.ties_.StartOf(owner.graph_, user)) {
    shared_.Reserve(owner.graph_.users());
    if (is_own_hub_.size() < owner.followers_.size()) is_own_hub_.resize(owner.followers_.size());
    best_.clear();
  }

  std::span<const Near> Run() {
    const Graph& graph = owner_.graph_;
    for (const UserId contact : graph.side(user_, owner_.side_)) {
      const Users followers = graph.side(contact, Reversed(owner_.side_));
      if (followers.size() < owner_.least_hub_followers_) shared_.Add(followers, 1);
    }
    const Adjacency::List hubs = owner_.hubs_[user_];
    for (const uint32_t hub : hubs) is_own_hub_[hub] = 1;
    for (const UserId other : shared_.keys()) {
      Consider(other, shared_[other] + (hubs.empty() ? 0 : SharedHubs(other)));
    }
    for (size_t i = 0; i < hubs.size(); ++i) {
      Read(owner_.followers_[hubs[i]], static_cast<uint32_t>(hubs.size() - i));
    }
    for (const uint32_t hub : hubs) is_own_hub_[hub] = 0;
    shared_.Clear();
    Trim();
    thread_local std::vector<Near> nearest;
    nearest.clear();
    for (const Entry& entry : best_) nearest.push_back(entry.near);
    return nearest;
  }

 private:
  // The square of the cosine but for a constant, and then the order of ties. The greater is nearer.
  using Key = __uint128_t;

  struct Entry {
    Key key;
    Near near;
  };

  static double Likeness(uint32_t shared, double contacts) {
    return static_cast<double>(uint64_t{shared} * shared) / contacts;
  }

  Key KeyOf(double likeness, uint64_t point) const {
    return Key{std::bit_cast<uint64_t>(likeness)} << 64 | ~(point - start_);
  }

  uint32_t SharedHubs(UserId other) const {
    uint32_t shared = 0;
    for (const uint32_t hub : owner_.hubs_[other]) shared += is_own_hub_[hub];
    return shared;
  }

  void Consider(UserId other, uint32_t shared) {
    const double contacts = owner_.contacts_[other];
    if (static_cast<double>(uint64_t{shared} * shared) < needed_ * contacts) return;
    const Key key = KeyOf(Likeness(shared, contacts), owner_.points_[other]);
    if (key < floor_ || other == user_) return;
    best_.push_back({key, {other, shared}});
    if (best_.size() == 2 * size_t{owner_.count_}) Trim();
  }

  void Trim() {
    if (best_.size() < owner_.count_ || best_.size() == trimmed_) return;
    std::ranges::nth_element(best_, best_.begin() + owner_.count_ - 1, std::greater(), &Entry::key);
    best_.resize(trimmed_ = owner_.count_);
    floor_ = best_.back().key;
    needed_ = std::bit_cast<double>(static_cast<uint64_t>(floor_ >> 64)) * (1 - 1e-12);
  }

  // Whoever is first met here shares at most `most` contacts, all hubs. The tier with just that
  // many can be nearest, and they fall off to both sides of it.
  void Read(const Tiers& followers, uint32_t most) {
    Trim();
    const auto read = [&](const Tiers::Tier& tier) {
      const double bound = Likeness(std::min(most, static_cast<uint32_t>(tier.value)), tier.value);
      if (bound < needed_) return false;
      followers.Read(tier, start_, [&](UserId other, uint64_t point) {
        if (KeyOf(bound, point) < floor_) return false;
        if (shared_[other] > 0) return true;
        shared_.Add(other, 1);
        Consider(other, SharedHubs(other));
        return true;
      });
      return true;
    };
    const std::span<const Tiers::Tier> tiers = followers.tiers();
    const auto middle = std::ranges::lower_bound(tiers, most, std::greater(), &Tiers::Tier::value);
    for (auto tier = middle; tier != tiers.end() && read(*tier);) ++tier;
    for (auto tier = middle; tier != tiers.begin() && read(tier[-1]);) --tier;
  }

  const Nearest& owner_;
  UserId user_;
  uint64_t start_;
  Key floor_ = 0;
  double needed_ = 0;  // A likeness just below the floor's.
  size_t trimmed_ = 0;
  static inline thread_local SparseSums<uint32_t> shared_;
  static inline thread_local std::vector<uint8_t> is_own_hub_;
  static inline thread_local std::vector<Entry> best_;
};

Nearest::Nearest(const Graph& graph, Side side, uint32_t count, Ties ties)
    : graph_(graph),
      side_(side),
      count_(count),
      ties_(ties),
      least_hub_followers_(64 + 8 * size_t{count}),
      contacts_(graph.users()),
      points_(graph.users()) {
  std::vector<uint64_t> hubs;
  for (UserId user = 0; user < graph.users(); ++user) {
    contacts_[user] = static_cast<uint32_t>(graph.side(user, side).size());
    points_[user] = ties.PointOf(graph, user);
    const size_t followers = graph.side(user, Reversed(side)).size();
    if (followers >= least_hub_followers_) hubs.push_back(followers << 32 | user);
  }
  Sort(hubs);
  Adjacency by_hub;
  for (const uint64_t hub : hubs) {
    std::vector<Tiers::Entry> entries;
    for (const UserId follower : graph.side(static_cast<UserId>(hub), Reversed(side))) {
      entries.push_back({static_cast<double>(contacts_[follower]), points_[follower]});
      by_hub.Add(follower);
    }
    by_hub.EndList();
    followers_.emplace_back(entries);
  }
  hubs_ = by_hub.Transposed(graph.users());
}

std::span<const Near> Nearest::To(UserId user) const { return Search(*this, user).Run(); }

}  // namespace linkloop
