#include "core/predict/two_hop_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "core/sort.h"
#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/parallel_for.h"

namespace linkloop {
namespace {

uint32_t RoundUp(uint32_t count, uint32_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// Writes the ranks below `bound` to `below` and the others to `rest`, without a branch on each.
// Returns the number of the former. Both need room for one more.
template <typename RankOf>
uint32_t Split(std::span<const uint32_t> items, RankOf rank_of, uint32_t bound, uint32_t* below,
               uint32_t* rest) {
  uint32_t taken = 0;
  uint32_t seen = 0;
  for (const uint32_t item : items) {
    const uint32_t rank = rank_of(item);
    below[taken] = rest[seen++ - taken] = rank;
    taken += rank < bound ? 1 : 0;
  }
  return taken;
}

std::array<uint32_t, 4> Sorted(std::array<uint32_t, 4> ranks) {
  const auto order = [&](size_t a, size_t b) {
    const uint32_t least = std::min(ranks[a], ranks[b]);
    ranks[b] += ranks[a] - least;
    ranks[a] = least;
  };
  order(0, 1), order(2, 3), order(0, 2), order(1, 3), order(1, 2);
  return ranks;
}

}  // namespace

void TwoHopIndex::Build(const Graph& graph, Users audience, const TwoHopRule& rule) {
  marks_.Reserve(graph.users());
  contact_numbers_.resize(graph.users());
  reached_.resize(graph.users());
  rank_of_.resize(graph.users(), kNoRank);
  CollectContacts(graph, audience, rule);
  RankTargets(graph, rule);
  const uint32_t parts = CountDenseParts(graph, audience, rule);
  std::vector<double> weights(parts > 0 ? contacts_.size() : 0);
  for (size_t number = 0; number < weights.size(); ++number)
    weights[number] = contacts_[number].weight;
  head_sets_.Reset(parts, std::move(weights));
  const auto targets_of = [&](size_t i) { return graph.side(contact_users_[i], rule.onward); };
  const auto list = [&](const tbb::blocked_range<size_t>& range) {
    for (size_t i = range.begin(); i < range.end(); ++i) {
      if (i + 4 < range.end()) __builtin_prefetch(targets_of(i + 4).data());
      ListTargets(i + 1, targets_of(i));
    }
  };
  tbb::parallel_for(tbb::blocked_range<size_t>(0, contact_users_.size(), 512), list);
  if (!rule.over_union) return;
  sizes_.resize(RoundUp(targets(), 64));
  for (uint32_t rank = 0; rank < targets(); ++rank) {
    sizes_[rank] = static_cast<double>(graph.side(targets_[rank], Reversed(rule.onward)).size());
  }
}

// Each contact gets room for its targets and their padding.
void TwoHopIndex::CollectContacts(const Graph& graph, Users audience, const TwoHopRule& rule) {
  contact_users_.clear();
  contacts_.assign(1, {});
  const UserSet::Adder mark = marks_.adder();
  for (const UserId user : audience) {
    for (const UserId contact : graph.side(user, rule.contacts)) mark(contact);
  }
  paths_ = 0;
  size_t room = 0;
  marks_.Drain([&](UserId user) {
    const size_t size = graph.side(user, rule.onward).size();
    contact_numbers_[user] = size == 0 ? 0 : contacts_.size();
    if (size == 0) return;
    contact_users_.push_back(user);
    contacts_.push_back({.weight = rule.weight(graph, user), .head = room});
    paths_ += size;
    room += size + 2 * kBlock;
  });
  ranks_.resize(std::max(ranks_.size(), room));
}

template <typename Note>
void TwoHopIndex::SumPotentials(const Graph& graph, const TwoHopRule& rule, Note note) {
  double* const reached = reached_.data();
  for (size_t i = 0; i < contact_users_.size(); ++i) {
    if (i + 8 < contact_users_.size())
      __builtin_prefetch(graph.side(contact_users_[i + 8], rule.onward).data());
    const double weight = contacts_[i + 1].weight;
    for (const UserId target : graph.side(contact_users_[i], rule.onward)) {
      reached[target] += weight;
      note(target);
    }
  }
}

void TwoHopIndex::RankTargets(const Graph& graph, const TwoHopRule& rule) {
  // The complemented bits of the potential, raised by two steps against round-off, and then the
  // user.
  std::vector<uint64_t> keys(std::min<size_t>(paths_, graph.users()) + 1);
  size_t size = 0;
  const auto take = [&](UserId user) {
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(std::exchange(reached_[user], 0)));
    keys[size] = uint64_t{~(bits + 2)} << 32 | user;
    size += bits != 0 ? 1 : 0;
  };
  // With so many paths it is quicker to look at every user than to note those who are reached.
  if (paths_ > 2 * size_t{graph.users()}) {
    SumPotentials(graph, rule, [](UserId /*target*/) {});
    for (UserId user = 0; user < graph.users(); ++user) take(user);
  } else {
    SumPotentials(graph, rule, marks_.adder());
    marks_.Drain(take);
  }
  keys.resize(size);
  Sort(keys);
  for (const UserId target : targets_) rank_of_[target] = kNoRank;
  targets_.resize(keys.size());
  hashes_.resize(keys.size());
  potentials_.resize(keys.size());
  for (size_t rank = 0; rank < keys.size(); ++rank) {
    targets_[rank] = static_cast<UserId>(keys[rank]);
    rank_of_[targets_[rank]] = rank;
    hashes_[rank] = graph.hash(targets_[rank]);
    potentials_[rank] = std::bit_cast<float>(~static_cast<uint32_t>(keys[rank] >> 32));
  }
}

// Only speed hangs on this. A part is dense if its sets spare the audience more than they cost.
uint32_t TwoHopIndex::CountDenseParts(const Graph& graph, Users audience,
                                      const TwoHopRule& rule) const {
  constexpr double kPathsAUse = 8;
  constexpr double kPathsASet = 10;
  constexpr double kPathsABit = 4;
  const size_t stride = audience.size() / 128 + 1;
  double uses = 0;
  double paths = 0;
  for (size_t i = 0; i < audience.size(); i += stride) {
    for (const UserId contact : graph.side(audience[i], rule.contacts)) {
      uses += static_cast<double>(stride);
      paths += static_cast<double>(stride * graph.side(contact, rule.onward).size());
    }
  }
  const double cost = kPathsAUse * uses + kPathsASet * static_cast<double>(contacts_.size());
  const double all = std::reduce(potentials_.begin(), potentials_.end(), 0.0);
  const size_t most_sets = std::max<size_t>(paths_ / 2, 1 << 18);  // Bounds their memory.
  uint32_t parts = 0;
  for (std::span<const float> rest = potentials_;
       !rest.empty() && parts < most_sets / contacts_.size(); ++parts) {
    const std::span part = rest.first(std::min<size_t>(rest.size(), RankSet::kRanks));
    const double share = std::reduce(part.begin(), part.end(), 0.0) / all;
    if (paths * share < cost + kPathsABit * share * static_cast<double>(paths_)) break;
    rest = rest.subspan(part.size());
  }
  return parts;
}

void TwoHopIndex::ListTargets(uint32_t number, Users targets) {
  static_assert(kBlock == 4);
  thread_local std::vector<uint32_t> room;
  if (room.size() < 2 * (targets.size() + kBlock)) room.resize(2 * (targets.size() + kBlock));
  uint32_t* rest = room.data();
  uint32_t* spare = rest + targets.size() + kBlock;
  const auto pad = [first = this->targets()](uint32_t* end) {
    for (uint32_t i = 0; i < kBlock; ++i) end[i] = first + i;
  };

  Contact& contact = contacts_[number];
  uint32_t* const first = &ranks_[contact.head];
  const uint32_t in_head = Split(
      targets, [ranks = rank_of_.data()](UserId user) { return ranks[user]; }, head(), first, rest);
  uint32_t left = targets.size() - in_head;
  pad(first + in_head);
  contact.head_size = RoundUp(in_head, kBlock);
  contact.tail_size = RoundUp(left, kBlock);
  if (dense()) head_sets_.Fill(number, {first, in_head});

  uint32_t* next = first + contact.head_size;
  for (uint32_t bound = 2 * head(); left > kBlock; bound *= 2, std::swap(rest, spare)) {
    const uint32_t in_tier = Split({rest, left}, std::identity(), bound, next, spare);
    next += in_tier;
    left -= in_tier;
  }
  pad(rest + left);
  std::ranges::copy(Sorted({rest[0], rest[1], rest[2], rest[3]}), next);
  pad(next + left);
}

}  // namespace linkloop
