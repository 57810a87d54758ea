#include "sim/run/footprint.h"

#include <algorithm>
#include <set>
#include <string>

#include "core/predict/factor/blas.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/memory.h"

namespace linkloop {
namespace {

constexpr double kBytesAUser = 70;
constexpr double kBytesALink = 8;
constexpr double kUsualExcess = 3;  // Of a graph or of lists, over the least that they take.
constexpr double kKeptShareOfFactors = 0.75;  // The rest is a copy that lasts only during a fit.

// The memory that one replicate of an arm takes.
struct Footprint {
  double least = 0;
  double usual = 0;
  double kept = 0;     // The part of `least` that stays between steps.
  std::string remedy;  // How to shrink the greatest part of `least`.
  bool has_factors = false;
};

// The lists of one round, if they are sure to be long.
double BytesOfLists(const Policy& policy, double users) {
  const proto::Arm& options = policy.options;
  if (!policy.predictor->kind->fills_lists || options.audience() != proto::Arm::all) return 0;
  return users * options.treated() * std::min<double>(options.top_k(), users) * sizeof(Link);
}

// An arm holds its graph, the factors of all its predictors, and the lists of one round.
Footprint FootprintOf(const Schedule& schedule, double users, double graph) {
  Footprint footprint = {.least = graph,
                         .usual = kUsualExcess * graph,
                         .kept = graph,
                         .remedy = "narrow the log with --from, --until or --types"};
  double greatest_part = graph;
  const auto add = [&](double least, double usual, const std::string& remedy) {
    footprint.least += least;
    footprint.usual += usual;
    if (least > greatest_part) footprint.remedy = remedy;
    greatest_part = std::max(greatest_part, least);
  };
  double lists = 0;
  std::set<std::string> counted;  // Policies with the same predictor share its factors.
  for (const Policy& policy : schedule.policies) {
    if (!policy.predictor) continue;
    lists = std::max(lists, BytesOfLists(policy, users));
    const PredictorKind& kind = *policy.predictor->kind;
    if (kind.bytes_a_factor == 0 || !counted.insert(policy.options.predictor()).second) continue;
    const double factors = users * policy.predictor->settings.Number("rank");
    add(factors * kind.bytes_a_factor,
        factors * std::max(kind.bytes_a_factor, kind.most_bytes_a_factor),
        "lower the rank of " + kind.name);
    footprint.kept += factors * kind.bytes_a_factor * kKeptShareOfFactors;
    footprint.has_factors = true;
  }
  add(lists, kUsualExcess * lists, "lower --top-k, or use --audience active");
  return footprint;
}

}  // namespace

absl::StatusOr<size_t> UnitsThatFit(const Plan& plan, size_t users, size_t links, size_t needed) {
  const auto people = static_cast<double>(users);
  const double graph =
      kBytesAUser * people + kBytesALink * static_cast<double>(plan.clock.lifetime ? 0 : links);
  double most_usual = 0;
  double mean_kept = 0;
  bool has_factors = false;
  for (int arm = 0; arm < plan.scenario.arm_size(); ++arm) {
    const Footprint footprint = FootprintOf(plan.schedules[arm], people, graph);
    LINKLOOP_TRY(CheckMemory(footprint.least, "the arm " + Quoted(plan.scenario.arm(arm).name()),
                             footprint.remedy));
    most_usual = std::max(most_usual, footprint.usual);
    mean_kept += footprint.kept / plan.scenario.arm_size();
    has_factors |= footprint.has_factors;
  }
  LINKLOOP_TRY(CheckMemory(mean_kept * static_cast<double>(needed),
                           "following a stream with all arms and replicates at once",
                           "lower --replicates, or give the log as a file"));
  if (!plan.clock.open) {
    const double cells = static_cast<double>(plan.clock.steps) * plan.scenario.arm_size() *
                         plan.scenario.replicates() * static_cast<double>(plan.columns());
    LINKLOOP_TRY(
        CheckMemory(cells * sizeof(double), "the trace", "lengthen --step or lower --replicates"));
  }
  if (has_factors) LINKLOOP_TRY(PrepareBlas());
  return static_cast<size_t>(std::max(1.0, MemoryLimit() / (most_usual + 1)));
}

}  // namespace linkloop
