#include "core/predict/factor/twins.h"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"

namespace linkloop {
namespace {

// By user: whether their row is in a block of more than `negligible` links.
std::vector<bool> RowsThatMatter(const Graph& graph, double negligible) {
  boost::disjoint_sets_with_storage<> blocks(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    for (const UserId other : graph.in(user)) blocks.union_set(graph.in(user).front(), other);
  }
  std::vector<uint32_t> links(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    links[blocks.find_set(user)] += graph.degrees(user).out;
  }
  std::vector<bool> matters(graph.users());
  for (UserId user = 0; user < graph.users(); ++user) {
    matters[user] = links[blocks.find_set(user)] > negligible;
  }
  return matters;
}

Twins Group(const Graph& graph, Side side, std::span<const float> weights,
            const std::vector<bool>& row_matters) {
  Twins twins;
  twins.of.assign(graph.users(), Twins::kNone);
  absl::flat_hash_map<std::pair<absl::Span<const UserId>, float>, uint32_t> known;
  Adjacency by_user;
  for (UserId user = 0; user < graph.users(); ++user) {
    const Users others = graph.side(user, side);
    if (!others.empty() && row_matters[side == kOut ? user : others.front()]) {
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
  const std::vector<bool> row_matters = RowsThatMatter(graph, negligible);
  sources = Group(graph, kOut, {}, row_matters);
  targets = Group(graph, kIn, weights, row_matters);
  for (uint32_t row = 0; row < sources.count(); ++row) {
    for (const UserId target : graph.out(sources.members[row].front())) {
      const uint32_t column = targets.of[target];
      if (targets.members[column].front() == target) sources.links.Add(column);
    }
    sources.links.EndList();
  }
  targets.links = sources.links.Transposed(targets.count());
}

}  // namespace linkloop
