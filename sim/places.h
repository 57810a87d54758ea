// Where in its file each field of a scenario was written, so that errors can name the line.
//
// Places ride on the messages as unknown fields. So they follow a value through copies, and
// DiscardUnknownFields() takes them off.

#ifndef LINKLOOP_SIM_PLACES_H_
#define LINKLOOP_SIM_PLACES_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace linkloop {

// A place opens a message, as "study.txtpb, line 3: " does, and is empty for a flag. The field ""
// is the message itself, and "sweep 1" is an element of a repeated field.
void SetPlace(google::protobuf::Message& message, absl::string_view field, absl::string_view place);
std::string PlaceOf(const google::protobuf::Message& message, absl::string_view field = "");

// Such as "--top-k".
std::string FlagOf(absl::string_view field);

// The field with its place, or else its flag.
std::string Named(const google::protobuf::Message& message, absl::string_view field);

// The status with the place in front, if it is an error.
absl::Status At(absl::string_view place, const absl::Status& status);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_PLACES_H_
