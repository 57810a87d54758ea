#include "sim/scenario/migration.h"

#include "absl/strings/match.h"
#include "core/predict/catalogue.h"

namespace linkloop {
namespace {

void JumpToAnyone(proto::Arm& arm) {
  if (absl::StrContains(arm.predictor(), "dead_ends")) return;
  const auto spec = PredictorSpec::Parse(arm.predictor() + ":dead_ends=anyone");
  if (spec.ok() && spec->kind->name == "pagerank") arm.set_predictor(spec->ToString());
}

// For a scenario or an arm.
template <typename Owner>
void MigrateWindows(Owner& owner) {
  for (proto::Window& window : *owner.mutable_window()) {
    if (window.has_change()) JumpToAnyone(*window.mutable_change());
  }
}

}  // namespace

void MigrateFromFormat3(proto::Scenario& scenario) {
  MigrateWindows(scenario);
  for (proto::Arm& arm : *scenario.mutable_arm()) {
    JumpToAnyone(arm);
    MigrateWindows(arm);
  }
}

}  // namespace linkloop
