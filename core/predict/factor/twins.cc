#include "core/predict/factor/twins.h"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "oneapi/tbb/parallel_invoke.h"

namespace linkloop {
namespace {

// By user: the block of their row, or kNone if that has at most `negligible` links.
std::vector<uint32_t> BlocksOfRows(const Graph& graph, double negligible) {
  boost::disjoint_sets_with_storage<> sets(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    for (const UserId other : graph.in(user)) sets.union_set(graph.in(user).front(), other);
  }
  std::vector<uint32_t> blocks(graph.users());
  std::vector<uint32_t> links(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    links[blocks[user] = sets.find_set(user)] += graph.degrees(user).out;
  }
  for (uint32_t& block : blocks) block = links[block] > negligible ? block : Twins::kNone;
  return blocks;
}

Twins Group(const Graph& graph, Side side, std::span<const float> weights,
            const std::vector<uint32_t>& row_blocks) {
  Twins twins;
  twins.of.assign(graph.users(), Twins::kNone);
  absl::flat_hash_map<std::pair<absl::Span<const UserId>, float>, uint32_t> known;
  Adjacency by_user;
  for (UserId user = 0; user < graph.users(); ++user) {
    const Users others = graph.side(user, side);
    const uint32_t block =
        others.empty() ? Twins::kNone : row_blocks[side == kOut ? user : others.front()];
    twins.block.push_back(block);
    if (block != Twins::kNone) {
      const auto next = static_cast<uint32_t>(known.size());
      const float weight = weights.empty() ? 1 : weights[user];
      twins.of[user] =
          known.try_emplace({{others.data(), others.size()}, weight}, next).first->second;
      by_user.Add(twins.of[user]);
    }
    by_user.EndList();
  }
  twins.members = by_user.Transposed(static_cast<uint32_t>(known.size()));
  for (uint32_t group = 0; group < twins.count(); ++group) {
    twins.scale.push_back(std::sqrt(static_cast<float>(twins.members[group].size())));
  }
  return twins;
}

}  // namespace

TwinMatrix::TwinMatrix(const Graph& graph, std::span<const float> weights, double negligible) {
  const std::vector<uint32_t> row_blocks = BlocksOfRows(graph, negligible);
  tbb::parallel_invoke([&] { sources = Group(graph, kOut, {}, row_blocks); },
                       [&] { targets = Group(graph, kIn, weights, row_blocks); });
  std::vector<uint32_t> column_led(graph.users(), Twins::kNone);
  for (uint32_t column = 0; column < targets.count(); ++column)
    column_led[targets.members[column].front()] = column;
  for (uint32_t row = 0; row < sources.count(); ++row) {
    for (const UserId target : graph.out(sources.members[row].front())) {
      if (column_led[target] != Twins::kNone) sources.links.Add(column_led[target]);
    }
    sources.links.EndList();
  }
  targets.links = sources.links.Transposed(targets.count());
}

}  // namespace linkloop
