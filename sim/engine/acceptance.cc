#include "sim/engine/acceptance.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace linkloop {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

double InverseProbability(const proto::Arm& options, uint32_t rank) {
  if (options.accept() == 0) return kNever;
  if (options.acceptance() == proto::Arm::outright) return 1;
  return (options.acceptance() == proto::Arm::uniform ? 1 : std::log2(rank + 1)) / options.accept();
}

bool InOtherGroups(const Society& society, UserId a, UserId b) {
  const Groups& groups = society.groups;
  if (groups.count == 0) return society.communities[a] != society.communities[b];
  return groups.known(a) && groups.known(b) && groups.of[a] != groups.of[b];
}

bool ShareAContact(const Graph& graph, UserId a, UserId b) {
  if (graph.neighbours(a).size() > graph.neighbours(b).size()) std::swap(a, b);
  return std::ranges::any_of(graph.neighbours(a),
                             [&](UserId contact) { return graph.relation(b, contact) != 0; });
}

}  // namespace

std::optional<uint64_t> BudgetOf(const proto::Arm& options, double audience, double rounding) {
  if (options.has_dose()) return static_cast<uint64_t>(options.dose() * audience + rounding);
  return options.has_budget() ? std::optional(options.budget()) : std::nullopt;
}

Acceptance::Acceptance(const proto::Arm& options, std::optional<uint64_t> budget)
    : popular_bias_(options.popular_bias()),
      group_bias_(options.group_bias()),
      contact_bias_(options.contact_bias()),
      at_most_one_(options.acceptance() == proto::Arm::choice),
      budget_(budget),
      limit_(budget ? kNever : 1) {
  for (uint32_t rank = 1; rank <= options.top_k(); ++rank) {
    inverse_probability_.push_back(InverseProbability(options, rank));
  }
}

double Acceptance::Appeal(const Society& society, UserId user, UserId account) const {
  const Graph& graph = society.graph;
  double appeal = 1;
  if (popular_bias_ > 0) {
    const double mean = static_cast<double>(graph.links()) / graph.users();
    const double in = graph.degrees(account).in;
    appeal *= 1 - popular_bias_ * (in == 0 ? 1 : mean / (in + mean));
  }
  if (group_bias_ > 0 && InOtherGroups(society, user, account)) appeal *= 1 - group_bias_;
  if (contact_bias_ > 0 && !ShareAContact(graph, user, account)) appeal *= 1 - contact_bias_;
  return appeal;
}

void Acceptance::Weigh(const Society& society, UserId user, std::span<const Candidate> list,
                       Draws draws, std::span<double> reluctances) const {
  const double none = at_most_one_ ? std::log(draws.Uniform(0)) : 0;
  for (size_t i = 0; i < list.size(); ++i) {
    const double draw = draws.Uniform(i + 1);
    double& reluctance = reluctances[i];
    reluctance = (at_most_one_ ? std::log1p(-draw) / none : draw) * inverse_probability_[i];
    if (!InReach(reluctance)) continue;  // Appeal can only raise it.
    const double appeal = Appeal(society, user, list[i].user);
    reluctance = appeal > 0 ? reluctance / appeal : kNever;
  }
  if (!at_most_one_) return;
  const auto weighed = reluctances.first(list.size());
  const auto winner = std::ranges::min_element(weighed);
  for (auto one = weighed.begin(); one != weighed.end(); ++one) {
    if (one != winner) *one = kNever;
  }
}

void Acceptance::Decide(std::span<Suggestion> suggestions) const {
  std::vector<Suggestion*> willing;
  for (Suggestion& suggestion : suggestions) {
    if (InReach(suggestion.reluctance)) willing.push_back(&suggestion);
  }
  if (budget_ && willing.size() > *budget_) {
    const auto end = willing.begin() + static_cast<ptrdiff_t>(*budget_);
    std::ranges::nth_element(willing, end, {}, [](const Suggestion* one) {
      return std::tie(one->reluctance, one->link);
    });
    willing.resize(*budget_);
  }
  for (Suggestion* suggestion : willing) suggestion->accepted = true;
}

double Acceptance::Expected(double audience) const {
  double each = 0;
  for (const double inverse : inverse_probability_) each += 1 / inverse;
  if (!budget_ || each == 0) return audience * (at_most_one_ ? each / (1 + each) : each);
  const auto most = static_cast<double>(at_most_one_ ? 1 : inverse_probability_.size());
  return std::min(static_cast<double>(*budget_), audience * most);
}

}  // namespace linkloop
