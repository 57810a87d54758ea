#include "sim/scenario/sweep.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/predict/catalogue.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/places.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

constexpr size_t kMostCases = 1000;

std::string Joined(const std::string& front, const std::string& back) {
  return absl::StrCat(front, front.empty() || back.empty() ? "" : " ", back);
}

std::string Setting(const Option& option, const std::string& value) {
  return absl::StrCat(option.name(), "=",
                      NamesFile(option) ? std::filesystem::path(value).filename().string() : value);
}

struct PlacedSweep : Sweep {
  std::string place;
};

template <typename Owner>
absl::StatusOr<std::vector<PlacedSweep>> TakeSweeps(Owner& owner) {
  std::vector<PlacedSweep> sweeps;
  for (int i = 0; i < owner.sweep_size(); ++i) {
    const PlacedSweep sweep = {Sweep::Parse(owner.sweep(i)),
                               PlaceOf(owner, absl::StrCat("sweep ", i))};
    const absl::flat_hash_set<std::string> distinct(sweep.values.begin(), sweep.values.end());
    if (distinct.empty() || distinct.size() < sweep.values.size() || distinct.contains("")) {
      return Invalid(sweep.place, "sweep is ", Quoted(owner.sweep(i)), "; write an option and its ",
                     "values, each once, as in \"weak_ties=0,0.5,1\"");
    }
    if (std::ranges::count(sweeps, sweep.option, &Sweep::option) > 0) {
      return Invalid(sweep.place, "sweep names ", sweep.option, " again; list its values once");
    }
    sweeps.push_back(sweep);
  }
  owner.clear_sweep();
  return sweeps;
}

absl::Status SetAndSwept(const Message& owner, const PlacedSweep& sweep) {
  return Invalid(Named(owner, sweep.option), " is set, but it is also swept; keep one of the two");
}

// Replaces each case with one for each value, which `set(case, value)` gives it.
template <typename Case, typename Set>
absl::Status Multiply(std::vector<Case>& cases, const PlacedSweep& sweep, Set set) {
  if (cases.size() * sweep.values.size() > kMostCases) {
    return Invalid(sweep.place, "sweep makes ", cases.size() * sweep.values.size(),
                   " combinations; the limit is ", kMostCases);
  }
  for (const Case& before : std::exchange(cases, {})) {
    for (const std::string& value : sweep.values)
      LINKLOOP_TRY(set(cases.emplace_back(before), value));
  }
  return absl::OkStatus();
}

absl::Status UnknownSweep(const PlacedSweep& sweep, const PredictorKind* kind) {
  std::vector<std::string> names = {"predictor"};
  for (const auto* message : {proto::Arm::descriptor(), proto::Scenario::descriptor()}) {
    for (const Option* option : OptionsOf(*message)) names.emplace_back(option->name());
  }
  for (size_t i = 0; kind != nullptr && i < kind->options.size(); ++i) {
    names.push_back(kind->options[i].name);
  }
  return At(sweep.place, UnknownName("option to sweep", sweep.option, names));
}

// The name grows unless it is the default one, which shows the value anyway.
absl::Status SetSwept(const PlacedSweep& sweep, const std::string& value, proto::Arm& arm) {
  std::string label = absl::StrCat(sweep.option, "=", value);
  const Option* const option = FindOption(sweep.option);
  if (option != nullptr && IsOfArm(*option)) {
    if (IsSet(arm, *option)) return SetAndSwept(arm, sweep);
    LINKLOOP_TRY(SetOption(*option, value, sweep.place, arm));
    label = Setting(*option, value);
  } else if (option != nullptr) {
    return Invalid(sweep.place, "sweep names ", sweep.option, ", which holds for a whole run; ",
                   "move the sweep out of the arm to get one study for each value");
  } else if (sweep.option == "predictor") {
    if (arm.has_predictor()) return SetAndSwept(arm, sweep);
    arm.set_predictor(value);
    SetPlace(arm, "predictor", sweep.place);
    label = value;
  } else {
    const absl::StatusOr<PredictorSpec> spec = PredictorSpec::Parse(arm.predictor());
    if (!spec.ok() && arm.has_predictor()) return At(PlaceOf(arm, "predictor"), spec.status());
    if (!spec.ok() ||
        std::ranges::count(spec->kind->options, sweep.option, &PredictorOption::name) == 0) {
      return UnknownSweep(sweep, spec.ok() ? spec->kind.get() : nullptr);
    }
    arm.set_predictor(absl::StrCat(arm.predictor(), ":", label));
    SetPlace(arm, "predictor", sweep.place);
  }
  if (!arm.name().empty()) arm.set_name(Joined(arm.name(), label));
  return absl::OkStatus();
}

// Replaces each arm with those that its own sweeps and the `shared` ones make of it.
absl::Status ExpandArms(const std::vector<PlacedSweep>& shared, proto::Scenario& scenario) {
  if (scenario.arm().empty()) {
    scenario.add_arm();
    if (std::ranges::count(shared, "predictor", &Sweep::option) == 0) {
      SetPredictors(kDefaultPredictors, scenario);
    }
  }
  for (const proto::Arm& written : std::exchange(*scenario.mutable_arm(), {})) {
    std::vector<proto::Arm> arms = {written};
    if (written.name() != "control") {
      LINKLOOP_ASSIGN(std::vector<PlacedSweep> sweeps, TakeSweeps(arms.front()));
      sweeps.insert(sweeps.end(), shared.begin(), shared.end());
      std::ranges::stable_partition(sweeps,
                                    [](const Sweep& one) { return one.option == "predictor"; });
      for (const PlacedSweep& sweep : sweeps) {
        LINKLOOP_TRY(Multiply(arms, sweep, [&](proto::Arm& arm, const std::string& value) {
          return SetSwept(sweep, value, arm);
        }));
      }
    }
    for (proto::Arm& arm : arms) {
      if (arm.name().empty()) arm.set_name(DescribeArm(arm));
      *scenario.add_arm() = std::move(arm);
    }
  }
  return absl::OkStatus();
}

// An arm that kept its own value would be the same in each study, and would pass for robust.
absl::Status CheckVariant(const proto::Arm& variant, const proto::Scenario& scenario) {
  if (variant.has_predictor() || !variant.window().empty() || !variant.sweep().empty()) {
    return Invalid(PlaceOf(variant), "variant takes a name and options alone; put a predictor, ",
                   "window or sweep in an arm");
  }
  for (const Option* option : OptionsOf(*proto::Arm::descriptor())) {
    for (const proto::Arm& arm : scenario.arm()) {
      if (!IsSet(variant, *option) || !IsSet(arm, *option)) continue;
      return Invalid(Named(arm, option->name()), " is set for one arm, but a variant sets it for ",
                     "all; keep one of the two");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Study>> ExpandVariants(proto::Scenario scenario) {
  const auto variants = std::exchange(*scenario.mutable_variant(), {});
  if (variants.empty()) return std::vector<Study>{{"", scenario}};
  std::vector<Study> studies;
  for (const proto::Arm& variant : variants) {
    LINKLOOP_TRY(CheckVariant(variant, scenario));
    Study study = {variant.name().empty() ? DescribeOptions(variant) : variant.name(), scenario};
    if (study.name.empty()) study.name = "as written";
    if (std::ranges::count(studies, study.name, &Study::name) > 0) {
      return Invalid(PlaceOf(variant), "two variants are called ", Quoted(study.name),
                     "; drop or rename one");
    }
    CopyArmOptions(variant, study.scenario);
    LINKLOOP_TRY(CheckAccept(variant, study.scenario));
    studies.push_back(std::move(study));
  }
  return studies;
}

}  // namespace

Sweep Sweep::Parse(absl::string_view text) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  Sweep sweep = {std::string(absl::StripAsciiWhitespace(parts.first)),
                 absl::StrSplit(parts.second, ',')};
  std::ranges::replace(sweep.option, '-', '_');
  for (std::string& value : sweep.values) absl::StripAsciiWhitespace(&value);
  return sweep;
}

absl::StatusOr<std::vector<Study>> ExpandStudies(proto::Scenario scenario) {
  LINKLOOP_ASSIGN(const std::vector<PlacedSweep> sweeps, TakeSweeps(scenario));
  std::vector<PlacedSweep> of_arms;
  std::vector<PlacedSweep> of_runs;
  for (const PlacedSweep& sweep : sweeps) {
    const Option* const option = FindOption(sweep.option);
    if (option != nullptr && IsSet(OwnerOf(*option, scenario), *option)) {
      return SetAndSwept(OwnerOf(*option, scenario), sweep);
    }
    // Onward linking is the control's too, so each rate needs a control of its own.
    (option == nullptr || (IsOfArm(*option) && sweep.option != "onward") ? of_arms : of_runs)
        .push_back(sweep);
  }
  LINKLOOP_TRY(ExpandArms(of_arms, scenario));
  LINKLOOP_ASSIGN(std::vector<Study> studies, ExpandVariants(std::move(scenario)));
  for (const PlacedSweep& sweep : of_runs) {
    const Option& option = *FindOption(sweep.option);
    LINKLOOP_TRY(Multiply(studies, sweep, [&](Study& study, const std::string& value) {
      study.name = Joined(study.name, Setting(option, value));
      return SetOption(option, value, sweep.place, OwnerOf(option, study.scenario));
    }));
  }
  return studies;
}

std::string DescribeOptions(const proto::Arm& arm) {
  std::string text;
  for (const Option* option : OptionsOf(*proto::Arm::descriptor())) {
    if (IsSet(arm, *option)) text = Joined(text, Setting(*option, TextOf(arm, *option)));
  }
  return text;
}

std::string DescribeArm(const proto::Arm& arm) {
  std::string text = Joined(arm.predictor(), DescribeOptions(arm));
  for (const proto::Window& window : arm.window()) text = Joined(text, DescribeWindow(window));
  return text;
}

std::string DescribeWindow(const proto::Window& window) {
  std::string text = Joined(window.change().predictor(), DescribeOptions(window.change()));
  if (window.has_state()) text = Joined(proto::Window::State_Name(window.state()), text);
  if (window.has_from()) absl::StrAppend(&text, " from ", window.from());
  if (window.has_until()) absl::StrAppend(&text, " until ", window.until());
  return window.has_state() ? text : "then " + text;
}

}  // namespace linkloop
