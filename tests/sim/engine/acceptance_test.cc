#include "sim/engine/acceptance.h"

#include <cmath>

#include "core/graph/change.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "tests/support/plain_graph.h"

namespace linkloop {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

// User 0 is shown 1, 2 and 3. They have 3, 1 and 0 in-links, against a mean of 5 / 7. Only 2 has a
// contact in common with 0, and only 1 is known to be in another group.
class Accepting : public testing::Test {
 protected:
  Accepting() {
    PlainGraph plain;
    Change change;
    Apply(plain.Change(7, {{0, 4}, {4, 2}, {2, 1}, {5, 1}, {6, 1}}), graph_, change);
  }

  // How often each entry is accepted.
  std::vector<double> Rates(const std::string& text) {
    constexpr int kRounds = 40'000;
    proto::Arm options;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString("top_k: 3 " + text, &options));
    const Acceptance acceptance(options, BudgetOf(options, /*audience=*/1, /*rounding=*/0));
    const std::vector<Candidate> list = {{1, 3, 0}, {2, 2, 0}, {3, 1, 0}};
    std::vector<double> rates(3);
    std::vector<double> reluctances(3);
    most_at_once_ = 0;
    for (int round = 0; round < kRounds; ++round) {
      acceptance.Weigh({graph_, groups_, communities_}, 0, list, Draws(7).For(round), reluctances);
      std::vector<Suggestion> suggestions(3);
      for (size_t i = 0; i < 3; ++i) suggestions[i] = {{0, list[i].user}, 0, reluctances[i]};
      acceptance.Decide(suggestions);
      for (size_t i = 0; i < 3; ++i) rates[i] += suggestions[i].accepted ? 1.0 / kRounds : 0;
      most_at_once_ =
          std::max(most_at_once_, std::ranges::count(suggestions, true, &Suggestion::accepted));
    }
    return rates;
  }

  void Expect(const std::string& options, const std::vector<double>& rates) {
    EXPECT_THAT(Rates(options), Pointwise(DoubleNear(0.009), rates)) << options;
  }

  Graph graph_;
  Groups groups_ = {2, {0, 1, 0, 2, 0, 0, 0}};
  std::vector<Label> communities_ = {0, 0, 1, 1, 0, 0, 0};
  ptrdiff_t most_at_once_ = 0;
};

TEST_F(Accepting, EachModelHasItsRates) {
  const double second = 0.8 / std::log2(3);
  Expect("accept: 0.8", {0.8, second, 0.4});
  Expect("accept: 0.8 acceptance: uniform", {0.8, 0.8, 0.8});
  Expect("acceptance: outright", {1, 1, 1});
  Expect("acceptance: outright accept: 0", {0, 0, 0});
  const double all = 1 + 0.8 + second + 0.4;
  Expect("accept: 0.8 acceptance: choice", {0.8 / all, second / all, 0.4 / all});
  EXPECT_EQ(most_at_once_, 1);
}

TEST_F(Accepting, EachBiasLowersTheRatesOfTheUnfavoured) {
  const std::string base = "accept: 0.8 acceptance: uniform ";
  Expect(base + "popular_bias: 1", {0.8 * 21 / 26, 0.8 * 7 / 12, 0});
  Expect(base + "group_bias: 0.25", {0.6, 0.8, 0.8});
  Expect(base + "contact_bias: 0.5", {0.4, 0.8, 0.4});
  Expect(base + "contact_bias: 0.5 group_bias: 0.25", {0.3, 0.8, 0.4});
  Expect(base + "contact_bias: 1 budget: 3", {0, 1, 0});
  const double second = 1 / std::log2(3);
  const double all = 1 + 0.25 + second + 0.5;
  Expect("accept: 1 acceptance: choice group_bias: 0.75", {0.25 / all, second / all, 0.5 / all});
  groups_ = {};
  Expect(base + "group_bias: 0.25", {0.8, 0.6, 0.6});
}

}  // namespace
}  // namespace linkloop
