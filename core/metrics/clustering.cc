#include "core/metrics/clustering.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "oneapi/tbb/blocked_range.h"
#include "oneapi/tbb/parallel_reduce.h"

namespace linkloop {
namespace {

// Marking this many neighbours takes about as long as looking one up.
constexpr size_t kMarksPerLookup = 16;

int64_t PathsThrough(Degrees degrees) { return int64_t{degrees.in} * degrees.out - degrees.mutual; }

// Counts the closed triples of a graph that hold at least one of its added (or removed) links.
//
// Each such link belongs to its end of higher rank. Think of them as appearing one at a time,
// owners in falling rank: a triple counts at the link that completes it, and so counts once.
class TripleCounter {
 public:
  TripleCounter(const Graph& graph, const Change& change, bool added)
      : graph_(graph), change_(change), added_(added) {
    if (marks_.size() < graph.users()) marks_.resize(graph.users());
  }

  int64_t CompletedByLinksOf(const Touch& owner) {
    owner_ = owner.user;
    owner_rank_ = Rank(owner_);
    owned_.clear();
    size_t lookups = 0;
    for (const LinkEnd end : change_.ends(owner)) {
      if (!StillToAppear(end) || graph_.neighbours(end.other()).size() == 1) continue;
      __builtin_prefetch(graph_.neighbours(end.other()).data());
      __builtin_prefetch(&change_.touch(end.other()));
      owned_.push_back(end);
      lookups += graph_.neighbours(end.other()).size();
    }
    if (owned_.empty()) return 0;

    const bool look_up = lookups * kMarksPerLookup < graph_.neighbours(owner_).size();
    SetMarks(look_up, kMutual);
    for (const LinkEnd end : owned_) marks_[end.other()] &= ~end.direction();
    int64_t triples = 0;
    for (const LinkEnd end : owned_) {
      triples += CompletedBy(end);
      marks_[end.other()] |= end.direction();
    }
    SetMarks(look_up, 0);
    return triples;
  }

 private:
  uint64_t Rank(UserId user) const { return uint64_t{graph_.neighbours(user).size()} << 32 | user; }

  // For a link of the owner or of a user of lower rank.
  bool StillToAppear(LinkEnd end) const {
    return end.added() == added_ && Rank(end.other()) < owner_rank_;
  }

  // Marks users with the owner's relation to them, masked by `keep`: all the owner's neighbours,
  // or just the users who will be asked about.
  void SetMarks(bool look_up, Relation keep) {
    Relation* const marks = marks_.data();
    if (look_up) {
      const auto mark = [&](UserId user) {
        marks[user] = keep == 0 ? 0 : graph_.relation(owner_, user);
      };
      for (const LinkEnd end : owned_) {
        mark(end.other());
        std::ranges::for_each(graph_.neighbours(end.other()), mark);
      }
      return;
    }
    for (size_t index = 0; index < Graph::kRuns.size(); ++index) {
      const Relation mark = Graph::kRuns[index] & keep;
      for (const UserId third : graph_.run(owner_, index)) marks[third] = mark;
    }
  }

  // A link a -> b and a third user x close a triple in three ways: a -> x and b -> x; x -> a and
  // x -> b; a -> x and x -> b. This gives those that use one link between the other end and x.
  static const std::array<uint8_t, 4>& TriplesByMark(Relation owned, Relation other_to_third) {
    static constexpr std::array<uint8_t, 4> kEach = {0, 1, 1, 2};
    static constexpr std::array<uint8_t, 4> kIfLinksTo = {0, 1, 0, 1};
    static constexpr std::array<uint8_t, 4> kIfLinkedFrom = {0, 0, 1, 1};
    if (owned != other_to_third) return kEach;
    return owned == kLinksTo ? kIfLinksTo : kIfLinkedFrom;
  }

  int64_t CompletedBy(LinkEnd owned) const {
    const Relation* const marks = marks_.data();
    const UserId other = owned.other();
    int64_t triples = 0;
    for (const Relation direction : {kLinksTo, kLinkedFrom}) {
      const std::array<uint8_t, 4>& count = TriplesByMark(owned.direction(), direction);
      for (const UserId third : direction == kLinksTo ? graph_.out(other) : graph_.in(other)) {
        triples += count[marks[third]];
      }
    }
    if (triples == 0) return 0;
    for (const LinkEnd end : change_.ends(change_.touch(other))) {
      if (marks[end.other()] != 0 && StillToAppear(end)) {
        triples -= TriplesByMark(owned.direction(), end.direction())[marks[end.other()]];
      }
    }
    return triples;
  }

  const Graph& graph_;
  const Change& change_;
  bool added_;
  UserId owner_ = 0;
  uint64_t owner_rank_ = 0;
  std::vector<LinkEnd> owned_;
  static inline thread_local std::vector<Relation> marks_;  // All zero between owners.
};

int64_t ChangedTriples(const Graph& graph, const Change& change, bool added) {
  const std::span<const Touch> touched = change.touched();
  return tbb::parallel_reduce(
      tbb::blocked_range<size_t>(0, touched.size(), 256), int64_t{0},
      [&](const tbb::blocked_range<size_t>& range, int64_t triples) {
        TripleCounter counter(graph, change, added);
        for (size_t i = range.begin(); i < range.end(); ++i) {
          if (i + 8 < touched.size()) graph.Prefetch(change.ends(touched[i + 8]).back().other());
          triples += counter.CompletedByLinksOf(touched[i]);
        }
        return triples;
      },
      std::plus<>());
}

}  // namespace

void Clustering::BeforeRemovals(const Graph& graph, const Change& change) {
  closed_ -= ChangedTriples(graph, change, /*added=*/false);
}

void Clustering::Update(const Graph& graph, const Change& change) {
  closed_ += ChangedTriples(graph, change, /*added=*/true);
  for (const Touch& touch : change.touched()) {
    paths_ += PathsThrough(graph.degrees(touch.user)) - PathsThrough(touch.before);
  }
}

void Clustering::Measure(const Graph& /*graph*/, Readings& readings) const {
  if (paths_ == 0) return;
  readings["clustering"] = static_cast<double>(closed_) / static_cast<double>(paths_);
}

// A link a -> b closes a cycle with each user in both in(a) and out(b). The end whose side is the
// larger marks it, and the other's is read.
double Clustering::CyclicShare(const Graph& graph) const {
  std::vector<uint8_t> marks(graph.users());
  int64_t cycles = 0;
  for (UserId user = 0; user < graph.users(); ++user) {
    for (const Side side : {kOut, kIn}) {
      const Users marked = graph.side(user, Reversed(side));
      for (const UserId third : marked) marks[third] = 1;
      for (const UserId other : graph.side(user, side)) {
        const Users read = graph.side(other, side);
        if (read.size() + (side == kIn ? 1 : 0) > marked.size()) continue;
        for (const UserId third : read) cycles += marks[third];
      }
      for (const UserId third : marked) marks[third] = 0;
    }
  }
  return static_cast<double>(cycles) / static_cast<double>(paths_);
}

}  // namespace linkloop
