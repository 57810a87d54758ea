#include "sim/run/footprint.h"

#include <algorithm>

#include "core/spelling.h"
#include "core/status.h"
#include "sim/memory.h"

namespace linkloop {
namespace {

constexpr double kBytesAUser = 70;
constexpr double kBytesALink = 8;
constexpr double kUsualExcess = 3;

// The greatest of the demands on memory, so far.
struct Demand {
  void Raise(double more, absl::string_view why) {
    if (more <= bytes) return;
    bytes = more;
    remedy = std::string(why);
  }

  double bytes = 0;
  std::string remedy;
};

Demand DemandOf(const Policy& policy, double users, double graph) {
  Demand demand = {graph, "narrow the log with --from, --until or --types"};
  if (!policy.predictor) return demand;
  const PredictorKind& kind = *policy.predictor->kind;
  if (kind.bytes_a_factor > 0) {
    demand.Raise(users * kind.bytes_a_factor * policy.predictor->settings.Number("rank"),
                 "lower the rank of " + kind.name);
  }
  if (const proto::Arm& options = policy.options;
      kind.fills_lists && options.audience() == proto::Arm::all) {
    demand.Raise(
        users * options.treated() * std::min<double>(options.top_k(), users) * sizeof(Link),
        "lower --top-k, or use --audience active");
  }
  return demand;
}

}  // namespace

absl::StatusOr<size_t> UnitsThatFit(const Plan& plan, size_t users, size_t links, size_t needed) {
  const auto people = static_cast<double>(users);
  const double graph =
      kBytesAUser * people + kBytesALink * static_cast<double>(plan.clock.lifetime ? 0 : links);
  Demand most;
  for (int arm = 0; arm < plan.scenario.arm_size(); ++arm) {
    for (const Policy& policy : plan.schedules[arm].policies) {
      const auto [bytes, remedy] = DemandOf(policy, people, graph);
      LINKLOOP_TRY(CheckMemory(bytes, "the arm " + Quoted(plan.scenario.arm(arm).name()), remedy));
      most.Raise(bytes, remedy);
    }
  }
  LINKLOOP_TRY(CheckMemory(graph * static_cast<double>(needed),
                           "following a stream with all arms and replicates at once",
                           "lower --replicates, or give the log as a file"));
  if (!plan.clock.open) {
    const double cells = static_cast<double>(plan.clock.steps) * plan.scenario.arm_size() *
                         plan.scenario.replicates() * static_cast<double>(plan.columns());
    LINKLOOP_TRY(
        CheckMemory(cells * sizeof(double), "the trace", "lengthen --step or lower --replicates"));
  }
  return static_cast<size_t>(std::max(1.0, MemoryLimit() / (kUsualExcess * most.bytes + 1)));
}

}  // namespace linkloop
