#include "sim/scenario/override.h"

#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "sim/places.h"
#include "sim/scenario/sweep.h"

namespace linkloop {
namespace {

// Without the words in which a generated name gives the option a value.
std::string Unnamed(absl::string_view option, const std::string& name) {
  const auto keeps = [&](absl::string_view word) {
    return !absl::StartsWith(word, absl::StrCat(option, "="));
  };
  return absl::StrJoin(absl::StrSplit(name, ' ', keeps), " ");
}

// Takes the option out of the owner's sweeps and windows.
template <typename Owner>
bool ClearWithin(absl::string_view option, Owner& owner);

bool Clear(absl::string_view option, proto::Arm& arm) {
  const Option* const field = proto::Arm::descriptor()->FindFieldByName(std::string(option));
  const bool was_set = field != nullptr && IsSet(arm, *field);
  if (was_set) ClearOption(*field, arm);
  const bool found = ClearWithin(option, arm) || was_set;
  if (found && arm.has_name()) arm.set_name(Unnamed(option, arm.name()));
  return found;
}

template <typename Owner>
bool ClearSweep(absl::string_view option, Owner& owner) {
  const Owner before = owner;
  owner.clear_sweep();
  for (int i = 0; i < before.sweep_size(); ++i) {
    if (Sweep::Parse(before.sweep(i)).option == option) continue;
    SetPlace(owner, absl::StrCat("sweep ", owner.sweep_size()),
             PlaceOf(before, absl::StrCat("sweep ", i)));
    owner.add_sweep(before.sweep(i));
  }
  return owner.sweep_size() < before.sweep_size();
}

template <typename Owner>
bool ClearWithin(absl::string_view option, Owner& owner) {
  bool found = ClearSweep(option, owner);
  for (proto::Window& window : *owner.mutable_window()) {
    if (window.has_change()) found |= Clear(option, *window.mutable_change());
  }
  return found;
}

// Those that the option alone told apart become one.
bool ClearEach(absl::string_view option, google::protobuf::RepeatedPtrField<proto::Arm>& arms) {
  bool found = false;
  for (proto::Arm& arm : arms) found |= Clear(option, arm);
  if (!found) return false;
  std::set<std::string> seen;
  for (const proto::Arm& arm : std::exchange(arms, {})) {
    proto::Arm bare = arm;
    bare.DiscardUnknownFields();
    if (seen.insert(bare.SerializeAsString()).second) *arms.Add() = arm;
  }
  return true;
}

bool ClearEverywhere(const Option& option, proto::Scenario& scenario) {
  const absl::string_view name = option.name();
  ClearOption(option, OwnerOf(option, scenario));
  if (name == "events") scenario.mutable_input()->clear_generate();
  bool found = ClearWithin(name, scenario);
  found |= ClearEach(name, *scenario.mutable_arm());
  found |= ClearEach(name, *scenario.mutable_variant());
  if (found && scenario.has_baseline()) scenario.set_baseline(Unnamed(name, scenario.baseline()));
  return found;
}

// Clears the option and its rival. A rival that another flag has set stays, and is refused later.
bool MakeWayFor(const Option& option, proto::Scenario& scenario) {
  const bool found = ClearEverywhere(option, scenario);
  const Option* const rival = RivalOf(option);
  if (rival == nullptr || (IsSet(scenario, *rival) && PlaceOf(scenario, rival->name()).empty()))
    return found;
  return ClearEverywhere(*rival, scenario) || found;
}

}  // namespace

void OverridePredictors(absl::string_view list, proto::Scenario& scenario) {
  ClearSweep("predictor", scenario);
  SetPredictors(list, scenario);
}

absl::StatusOr<bool> Override(const Option& option, const std::string& text,
                              proto::Scenario& scenario) {
  const bool found = MakeWayFor(option, scenario);
  LINKLOOP_TRY(SetOption(option, text, "", OwnerOf(option, scenario)));
  return found;
}

bool OverrideWithSweep(const std::string& text, proto::Scenario& scenario) {
  const Sweep sweep = Sweep::Parse(text);
  if (sweep.option == "predictor") {
    OverridePredictors(absl::StrJoin(sweep.values, ","), scenario);
    return false;
  }
  const Option* const option = FindOption(sweep.option);
  const bool found = option != nullptr && MakeWayFor(*option, scenario);
  SetPlace(scenario, absl::StrCat("sweep ", scenario.sweep_size()), "");
  scenario.add_sweep(text);
  return found;
}

}  // namespace linkloop
