#include "core/predict/factor/factor_scores.h"

#include <algorithm>
#include <bit>

#include "core/sort.h"

namespace linkloop {
namespace {

constexpr Index kBlock = 128;
constexpr double kSlack = 1 + 1e-4;  // For round-off in the lengths and the products.

}  // namespace

void FactorScores::Reset(uint32_t users, const Factors& rows, std::span<const float> scales,
                         const Adjacency& members) {
  std::vector<uint64_t> keys(rows.rows());  // Complemented bits of the length, then the row.
  for (uint32_t row = 0; row < keys.size(); ++row) {
    keys[row] = uint64_t{~std::bit_cast<uint32_t>(rows.row(row).norm() / scales[row])} << 32 | row;
  }
  Sort(keys);
  rows_.resize(rows.rows(), rows.cols());
  lengths_.clear();
  members_ = {};
  row_of_.assign(users, -1);
  for (const uint64_t key : keys) {
    const auto row = static_cast<uint32_t>(key);
    const auto place = static_cast<int32_t>(lengths_.size());
    rows_.row(place) = rows.row(row) / scales[row];
    lengths_.push_back(std::bit_cast<float>(~static_cast<uint32_t>(key >> 32)));
    for (const UserId user : members[row]) {
      members_.Add(user);
      row_of_[user] = place;
    }
    members_.EndList();
  }
}

void FactorScores::OfferBlock(Index first, std::span<const float> scores, Shortlist& list) const {
  for (size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] < list.floor() && list.room() == 0) continue;
    for (const UserId user : members_[first + i]) list.OfferAny(user, scores[i]);
  }
}

void FactorScores::Score(const Factors& queries, Serve serve) const {
  thread_local Factors products;  // A block's are in one piece, with a row for each query.
  products.resize(std::max(products.rows(), (rows_.rows() / kBlock + 1) * queries.rows()), kBlock);
  Index multiplied = 0;
  for (Index i = 0; i < queries.rows(); ++i) {
    serve(i, [&](Shortlist& list) {
      const auto score = [&](UserId user) {
        return row_of_[user] < 0 ? 0 : queries.row(i).dot(rows_.row(row_of_[user]));
      };
      if (list.Answer(score)) return;
      const double length = queries.row(i).norm() * kSlack;
      for (Index first = 0; first < rows_.rows() && length * lengths_[first] >= list.floor();
           first += kBlock) {
        const Index size = std::min(kBlock, rows_.rows() - first);
        const Index row = first / kBlock * queries.rows() + i;
        if (first == multiplied) {
          const Index left = queries.rows() - i;
          products.block(row, 0, left, size).noalias() =
              queries.bottomRows(left) * rows_.middleRows(first, size).transpose();
          multiplied += size;
        }
        OfferBlock(first, {&products(row, 0), static_cast<size_t>(size)}, list);
      }
    });
  }
}

}  // namespace linkloop
