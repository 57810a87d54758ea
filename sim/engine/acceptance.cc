#include "sim/engine/acceptance.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace linkloop {

constexpr double kNever = std::numeric_limits<double>::infinity();

Acceptance::Acceptance(const proto::Scenario& scenario)
    : budget_(scenario.budget()), limit_(scenario.has_budget() ? kNever : 1) {
  for (uint32_t rank = 1; rank <= scenario.top_k(); ++rank) {
    const double accept = scenario.accept();
    inverse_probability_.push_back(accept > 0 ? std::log2(rank + 1) / accept : kNever);
  }
}

void Acceptance::Decide(std::span<Suggestion> suggestions) const {
  std::vector<Suggestion*> willing;
  for (Suggestion& suggestion : suggestions) {
    if (InReach(suggestion.reluctance)) willing.push_back(&suggestion);
  }
  if (budget_ > 0 && willing.size() > budget_) {
    std::ranges::nth_element(willing, willing.begin() + budget_, {}, [](const Suggestion* one) {
      return std::tie(one->reluctance, one->link);
    });
    willing.resize(budget_);
  }
  for (Suggestion* suggestion : willing) suggestion->accepted = true;
}

double Acceptance::Expected(size_t audience) const {
  double each = 0;
  for (const double inverse : inverse_probability_) each += 1 / inverse;
  if (budget_ == 0 || each == 0) return each * static_cast<double>(audience);
  return static_cast<double>(std::min<size_t>(budget_, audience * inverse_probability_.size()));
}

}  // namespace linkloop
