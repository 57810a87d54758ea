// The single options of a scenario, by way of their declarations in scenario.proto.

#ifndef LINKLOOP_SIM_SCENARIO_OPTIONS_H_
#define LINKLOOP_SIM_SCENARIO_OPTIONS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "proto/scenario.pb.h"

namespace linkloop {

using Option = google::protobuf::FieldDescriptor;

inline constexpr const char* kDefaultPredictors = "adamic-adar,popularity,random";

// The fields of a message that have help.
std::vector<const Option*> OptionsOf(const google::protobuf::Descriptor& message);

// Such as "--top-k".
std::string FlagOf(const Option& option);

// As a flag would have it, or empty if the option has no fixed default.
std::string DefaultOf(const Option& option);

// Sets an option from the text of a flag.
absl::Status SetOption(const Option& option, const std::string& text,
                       google::protobuf::Message& message);

// Checks the ranges of the options, and writes out the fixed defaults of those that are not set.
absl::Status CompleteOptions(google::protobuf::Message& message);

// Replaces the arms with one for each predictor of a comma-separated list, or with the control
// alone for "none".
void SetPredictors(absl::string_view list, proto::Scenario& scenario);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_SCENARIO_OPTIONS_H_
