#include "core/predict/factor/factor_scores.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "oneapi/tbb/parallel_sort.h"

namespace linkloop {
namespace {

constexpr Index kBlock = 128;
constexpr double kSlack = 1e-4;  // For round-off in the lengths and the products.
constexpr float kLowest = std::numeric_limits<float>::lowest();

}  // namespace

void FactorScores::Reset(uint32_t users, const Factors& rows, std::span<const float> scales,
                         const Adjacency& members, BeyondProduct beyond) {
  beyond_ = std::move(beyond);
  struct Entry {
    Users members;
    Index row;  // -1 for one of zeros.
    Bound bound;
  };
  std::vector<Entry> entries;
  const auto add = [&](Users some, Index row, float length) {
    float most = beyond_.term ? kLowest : 0;
    for (size_t i = 0; beyond_.term && i < some.size(); ++i)
      most = std::max(most, beyond_.most(some[i]));
    entries.push_back({some, row, {length, most}});
  };
  row_of_.assign(users, -1);
  for (uint32_t row = 0; row < members.lists(); ++row) {
    add(members[row], row, rows.row(row).norm() / scales[row]);
    for (const UserId user : members[row]) row_of_[user] = 0;
  }
  std::vector<UserId> others;
  for (UserId user = 0; beyond_.term && user < users; ++user) {
    if (row_of_[user] < 0) others.push_back(user);
  }
  // Those whose term can be positive stand apart from the many whose term cannot.
  const auto hopeless =
      std::ranges::stable_partition(others, [&](UserId user) { return beyond_.most(user) > 0; });
  for (const Users some : {Users(others.begin(), hopeless.begin()), Users(hopeless)}) {
    if (!some.empty()) add(some, -1, 0);
  }
  // Their members tell equals apart, so the order is the same on any number of threads.
  tbb::parallel_sort(entries, [](const Entry& a, const Entry& b) {
    return std::pair(b.bound.length + b.bound.term, a.members.front()) <
           std::pair(a.bound.length + a.bound.term, b.members.front());
  });

  rows_.resize(std::ssize(entries), rows.cols());
  ForEachBlock(rows_.rows(), [&](Index first, Index count) {
    rows_.middleRows(first, count).setZero();
    for (Index place = first; place < first + count; ++place) {
      if (const Index row = entries[place].row; row >= 0)
        rows_.row(place) = rows.row(row) / scales[row];
    }
  });
  members_ = {};
  most_.clear();
  bounds_.assign(rows_.rows() / kBlock + 1, {0, kLowest});
  for (int32_t place = 0; place < rows_.rows(); ++place) {
    const auto& [some, row, bound] = entries[place];
    for (const UserId user : some) {
      members_.Add(user);
      row_of_[user] = place;
    }
    members_.EndList();
    most_.push_back(bound.term);
  }
  Bound rest = {0, kLowest};
  for (size_t place = entries.size(); place-- > 0;) {
    const Bound own = entries[place].bound;
    bounds_[place / kBlock] =
        rest = {std::max(rest.length, own.length), std::max(rest.term, own.term)};
  }
}

// No smaller sum can get into the list.
double FactorScores::Needed(const Shortlist& list) const {
  if (list.takes_negative()) return kLowest;
  const double needed = beyond_.sum ? beyond_.sum(list.user(), list.floor()) : list.floor();
  return needed - kSlack * std::abs(needed);
}

double FactorScores::ScoreOf(UserId user, UserId candidate, float product) const {
  if (beyond_.trusts && !beyond_.trusts(user, candidate, product)) product = 0;
  const double sum = product + (beyond_.term ? beyond_.term(user, candidate) : 0);
  return beyond_.score ? beyond_.score(user, sum) : sum;
}

void FactorScores::OfferBlock(Index first, std::span<const float> products, Shortlist& list) const {
  const float least = beyond_.trusts ? 0 : kLowest;
  double needed = Needed(list);
  for (size_t i = 0; i < products.size(); ++i) {
    if (std::max(products[i], least) + most_[first + i] < needed) continue;
    for (const UserId other : members_[first + i]) {
      if (list.Admits(other)) list.OfferAny(other, ScoreOf(list.user(), other, products[i]));
    }
    needed = Needed(list);
  }
}

void FactorScores::Score(const Factors& queries, Serve serve) const {
  thread_local Factors products;  // A block's are in one piece, with a row for each query.
  products.resize(std::max(products.rows(), std::ssize(bounds_) * queries.rows()), kBlock);
  Index multiplied = 0;
  for (Index i = 0; i < queries.rows(); ++i) {
    serve(i, [&](Shortlist& list) {
      const auto score = [&](UserId other) {
        const int32_t row = row_of_[other];
        return ScoreOf(list.user(), other, row < 0 ? 0 : queries.row(i).dot(rows_.row(row)));
      };
      if (list.Answer(score)) return;
      const double length = queries.row(i).norm() * (1 + kSlack);
      for (Index first = 0; first < rows_.rows(); first += kBlock) {
        const Bound bound = bounds_[first / kBlock];
        if (length * bound.length + bound.term < Needed(list)) return;
        const Index size = std::min(kBlock, rows_.rows() - first);
        float* const own = &products(first / kBlock * queries.rows() + i, 0);
        if (first == multiplied) {
          MultiplyRows(Rows(queries, i, queries.rows() - i), Rows(rows_, first, size), own, kBlock);
          multiplied += size;
        }
        OfferBlock(first, {own, static_cast<size_t>(size)}, list);
      }
    });
  }
}

}  // namespace linkloop
