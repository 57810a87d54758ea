#include "core/predict/catalogue.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {
namespace {

template <typename Named>
absl::StatusOr<const Named*> Find(const std::vector<Named>& all, absl::string_view what,
                                  absl::string_view name) {
  std::vector<std::string> names;
  for (const Named& one : all) {
    if (one.name == name) return &one;
    names.push_back(one.name);
  }
  return UnknownName(what, name, names);
}

}  // namespace

const std::vector<PredictorKind>& PredictorKinds() {
  static const std::vector<PredictorKind> kinds = {
      RandomKind(), PopularityKind(), CommonNeighborsKind(), JaccardKind(), AdamicAdarKind(),
  };
  return kinds;
}

absl::StatusOr<PredictorSpec> PredictorSpec::Parse(absl::string_view text) {
  const std::vector<absl::string_view> parts = absl::StrSplit(text, ':');
  PredictorSpec spec;
  LINKLOOP_ASSIGN(spec.kind, Find(PredictorKinds(), "predictor", parts.front()));
  for (const absl::string_view part : std::span(parts).subspan(1)) {
    const std::pair<std::string, std::string> setting =
        absl::StrSplit(part, absl::MaxSplits('=', 1));
    const auto& [name, value] = setting;
    LINKLOOP_ASSIGN(const PredictorOption* option,
                    Find(spec.kind->options, spec.kind->name + " option", name));
    if (std::ranges::find(option->choices, value) == option->choices.end()) {
      return UnknownName(absl::StrCat(spec.kind->name, " ", name), value, option->choices);
    }
    if (!spec.settings.insert(setting).second) {
      return Invalid("predictor ", Quoted(text), " sets ", name, " twice; keep one value");
    }
  }
  for (const PredictorOption& option : spec.kind->options) {
    spec.settings.emplace(option.name, option.choices.front());
  }
  return spec;
}

std::string PredictorSpec::ToString(bool with_defaults) const {
  std::string text = kind->name;
  for (const auto& [name, value] : settings) {
    const auto option = std::ranges::find(kind->options, name, &PredictorOption::name);
    if (with_defaults || value != option->choices.front())
      absl::StrAppend(&text, ":", name, "=", value);
  }
  return text;
}

}  // namespace linkloop
