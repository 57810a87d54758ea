#include "sim/scenario/override.h"

#include <utility>

#include "core/status.h"
#include "sim/scenario/places.h"
#include "sim/scenario/sweep.h"

namespace linkloop {
namespace {

// Takes the option out of the owner's sweeps, and of all that it holds.
template <typename Owner>
bool ClearWithin(const Option& option, Owner& owner);

bool Clear(const Option& option, proto::Arm& arm) {
  const bool was_set = IsOfArm(option) && IsSet(arm, option);
  if (was_set) proto::Arm::GetReflection()->ClearField(&arm, &option);
  return ClearWithin(option, arm) || was_set;
}

template <typename Owner>
bool ClearWithin(const Option& option, Owner& owner) {
  bool found = false;
  const Owner before = owner;
  owner.clear_sweep();
  for (int i = 0; i < before.sweep_size(); ++i) {
    if (Sweep::Parse(before.sweep(i)).option == option.name()) {
      found = true;
      continue;
    }
    SetPlace(owner, absl::StrCat("sweep ", owner.sweep_size()),
             PlaceOf(before, absl::StrCat("sweep ", i)));
    owner.add_sweep(before.sweep(i));
  }
  for (proto::Window& window : *owner.mutable_window()) {
    if (window.has_change()) found |= Clear(option, *window.mutable_change());
  }
  return found;
}

bool ClearEverywhere(const Option& option, proto::Scenario& scenario) {
  Message& owner = OwnerOf(option, scenario);
  owner.GetReflection()->ClearField(&owner, owner.GetDescriptor()->FindFieldByName(option.name()));
  if (option.name() == "events") scenario.mutable_input()->clear_generate();
  bool found = ClearWithin(option, scenario);
  for (proto::Arm& arm : *scenario.mutable_arm()) found |= Clear(option, arm);
  for (proto::Arm& variant : *scenario.mutable_variant()) found |= Clear(option, variant);
  return found;
}

}  // namespace

absl::StatusOr<bool> Override(const Option& option, const std::string& text,
                              proto::Scenario& scenario) {
  const bool found = ClearEverywhere(option, scenario);
  LINKLOOP_TRY(SetOption(option, text, "", OwnerOf(option, scenario)));
  return found;
}

bool OverrideWithSweep(const std::string& text, proto::Scenario& scenario) {
  const Option* const option = FindOption(Sweep::Parse(text).option);
  const bool found = option != nullptr && ClearEverywhere(*option, scenario);
  SetPlace(scenario, absl::StrCat("sweep ", scenario.sweep_size()), "");
  scenario.add_sweep(text);
  return found;
}

}  // namespace linkloop
