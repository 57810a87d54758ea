#include "core/predict/catalogue.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {
namespace {

struct Catalogue {
  Catalogue() {
    for (const auto kind :
         {RandomKind,       PopularityKind, CommonNeighborsKind, JaccardKind,      AdamicAdarKind,
          LocalPathKind,    KatzKind,       GlobalLhnKind,       MatrixForestKind, PageRankKind,
          SalsaKind,        UserKnnKind,    ItemKnnKind,         ImplicitMfKind,   ContentKind,
          ShortestPathKind, SplrKind,       FactBlrKind,         CbcfKind,         CbcfPlusKind}) {
      kinds.push_back(std::make_shared<PredictorKind>(kind()));
    }
  }

  std::mutex mutex;
  std::vector<SharedKind> kinds;
};

Catalogue& TheCatalogue() {
  static Catalogue catalogue;
  return catalogue;
}

const std::string& NameOf(const SharedKind& kind) { return kind->name; }
const std::string& NameOf(const PredictorOption& option) { return option.name; }

template <typename Named>
absl::StatusOr<Named> Find(const std::vector<Named>& all, absl::string_view what,
                           absl::string_view name) {
  std::vector<std::string> names;
  for (const Named& one : all) {
    if (NameOf(one) == name) return one;
    names.push_back(NameOf(one));
  }
  return UnknownName(what, name, names);
}

// The one spelling of a value, so that equal settings are equal text.
absl::StatusOr<std::string> Spell(const PredictorKind& kind, const PredictorOption& option,
                                  const std::string& value) {
  const std::string name = absl::StrCat(kind.name, " ", option.name);
  if (std::ranges::find(option.choices, value) != option.choices.end()) return value;
  if (!option.choices.empty()) return UnknownName(name, value, option.choices);
  double number = 0;
  if (absl::SimpleAtod(value, &number) && number >= option.least && number <= option.most &&
      (!option.whole || number == std::floor(number))) {
    return absl::StrFormat("%.15g", number);
  }
  return Invalid(name, " is ", Quoted(value), "; it must be ", DescribeValues(option));
}

}  // namespace

std::vector<SharedKind> PredictorKinds() {
  const std::scoped_lock lock(TheCatalogue().mutex);
  return TheCatalogue().kinds;
}

absl::StatusOr<SharedKind> AddPredictor(PredictorKind kind) {
  const std::string& name = kind.name;
  if (name.empty() || name.find_first_of(",:= \t\n") != std::string::npos) {
    return Invalid("a predictor cannot be called ", Quoted(name),
                   "; use no blank, comma, colon or =");
  }
  auto& [mutex, kinds] = TheCatalogue();
  const std::scoped_lock lock(mutex);
  if (name == "none" || name == "control" || Find(kinds, "", name).ok()) {
    return Invalid("the name ", Quoted(name), " is taken; give the predictor another");
  }
  return kinds.emplace_back(std::make_shared<PredictorKind>(std::move(kind)));
}

void RemovePredictor(const SharedKind& kind) {
  const std::scoped_lock lock(TheCatalogue().mutex);
  std::erase(TheCatalogue().kinds, kind);
}

std::string DescribeValues(const PredictorOption& option) {
  if (!option.choices.empty()) return absl::StrJoin(option.choices, ", ");
  return absl::StrFormat("a %snumber from %.15g to %.15g", option.whole ? "whole " : "",
                         option.least, option.most);
}

double Settings::Number(const std::string& name) const {
  double number = 0;
  return absl::SimpleAtod(at(name), &number) ? number : std::nan("");
}

absl::StatusOr<PredictorSpec> PredictorSpec::Parse(absl::string_view text) {
  const std::vector<absl::string_view> parts = absl::StrSplit(text, ':');
  PredictorSpec spec;
  LINKLOOP_ASSIGN(spec.kind, Find(PredictorKinds(), "predictor", parts.front()));
  for (const absl::string_view part : std::span(parts).subspan(1)) {
    const std::pair<std::string, std::string> setting =
        absl::StrSplit(part, absl::MaxSplits('=', 1));
    const auto& [name, written] = setting;
    LINKLOOP_ASSIGN(const PredictorOption option,
                    Find(spec.kind->options, spec.kind->name + " option", name));
    LINKLOOP_ASSIGN(const std::string value, Spell(*spec.kind, option, written));
    if (!spec.settings.emplace(name, value).second) {
      return Invalid("predictor ", Quoted(text), " sets ", name, " twice; keep one value");
    }
  }
  const Settings given = spec.settings;
  for (const PredictorOption& option : spec.kind->options) {
    if (!option.usual.empty()) spec.settings.emplace(option.name, option.usual);
  }
  for (const PredictorOption& option : spec.kind->options) {
    if (!given.contains(option.name)) continue;
    if (given.contains(option.replaces)) {
      return Invalid("predictor ", Quoted(text), " sets both ", option.name, " and ",
                     option.replaces, "; keep one");
    }
    spec.settings.erase(option.replaces);
  }
  return spec;
}

std::string PredictorSpec::ToString(bool with_defaults) const {
  std::string text = kind->name;
  for (const auto& [name, value] : settings) {
    const auto option = std::ranges::find(kind->options, name, &PredictorOption::name);
    if (with_defaults || value != option->usual) absl::StrAppend(&text, ":", name, "=", value);
  }
  return text;
}

}  // namespace linkloop
