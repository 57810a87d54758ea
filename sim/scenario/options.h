// The single options of a scenario, by way of their declarations in scenario.proto.

#ifndef LINKLOOP_SIM_SCENARIO_OPTIONS_H_
#define LINKLOOP_SIM_SCENARIO_OPTIONS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/metrics/tracker.h"
#include "core/status.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "proto/scenario.pb.h"
#include "sim/places.h"

namespace linkloop {

using Option = google::protobuf::FieldDescriptor;
using google::protobuf::Message;

inline constexpr const char* kDefaultPredictors = "adamic-adar,popularity,random";

// The fields of a message that have help.
std::vector<const Option*> OptionsOf(const google::protobuf::Descriptor& message);

// The option of the scenario, its input or its arms that has this name, or null.
const Option* FindOption(absl::string_view name);

inline bool IsOfArm(const Option& option) {
  return option.containing_type() == proto::Arm::descriptor();
}

// As a flag would have it, or empty if the option has no fixed default.
std::string DefaultOf(const Option& option);

bool NamesFile(const Option& option);

// Each of these takes the field of the option's name, so a Scenario will do for an Arm's option.
bool IsSet(const Message& message, const Option& option);
std::string TextOf(const Message& message, const Option& option);
absl::Status SetOption(const Option& option, const std::string& text, absl::string_view place,
                       Message& message);

// For an option of text that may have several values. Setting it to one replaces them all.
std::vector<std::string> ValuesOf(const Message& message, const Option& option);
void SetValues(const Option& option, const std::vector<std::string>& values, Message& message);

void ClearOption(const Option& option, Message& message);

// Checks the ranges of those of the declared options that are set.
absl::Status CheckOptions(const google::protobuf::Descriptor& declared, const Message& message);

// Checks them, and writes out the fixed defaults of the others.
absl::Status CompleteOptions(const google::protobuf::Descriptor& declared, Message& message);

// `dose` for `budget` and the reverse, since setting either replaces the other. Otherwise null.
const Option* RivalOf(const Option& option);

// Copies the options of an arm that `from` sets, with their places.
void CopyArmOptions(const Message& from, Message& to);

// Whether a round accepts a set number of links under `options`, an Arm or a Scenario.
template <typename Options>
bool HasBudget(const Options& options) {
  return options.has_budget() || options.has_dose();
}

// Refuses an `accept` in `change` that makes no difference under `options`, an Arm or a Scenario.
template <typename Options>
absl::Status CheckAccept(const proto::Arm& change, const Options& options) {
  const bool idle = HasBudget(options) || options.acceptance() == proto::Arm::outright;
  if (!idle || !change.has_accept() || change.accept() == 0) return absl::OkStatus();
  return Invalid(Named(change, "accept"), " is ", change.accept(), ", but with ",
                 HasBudget(options) ? "a budget or a dose" : "outright acceptance",
                 " any value above 0 acts alike; drop one of the two");
}

// The windows that an arm follows: its own, or else the scenario's.
inline const google::protobuf::RepeatedPtrField<proto::Window>& WindowsOf(
    const proto::Scenario& scenario, const proto::Arm& arm) {
  return arm.window().empty() ? scenario.window() : arm.window();
}

// The scenario or its input, whichever has the option.
Message& OwnerOf(const Option& option, proto::Scenario& scenario);

// The value of the message's `distance_sources`: a number from 2, or all.
absl::StatusOr<uint32_t> ParseSources(const Message& message, const std::string& text);

// Some of the `known` names, separated by commas, or all.
absl::StatusOr<Wanted> ParseMetrics(absl::string_view list, const std::vector<std::string>& known);

// Replaces the arms with one for each predictor of a comma-separated list, or with the control
// alone for "none".
void SetPredictors(absl::string_view list, proto::Scenario& scenario);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_OPTIONS_H_
