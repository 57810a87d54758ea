#include "sim/places.h"

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/status.h"

namespace linkloop {

using google::protobuf::Message;

constexpr int kPlaceField = 19999;  // A number that protobuf lets no schema use.

void SetPlace(Message& message, absl::string_view field, absl::string_view place) {
  message.GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(
      kPlaceField, absl::StrCat(field, "=", place));
}

std::string PlaceOf(const Message& message, absl::string_view field) {
  const auto& places = message.GetReflection()->GetUnknownFields(message);
  for (int i = places.field_count() - 1; i >= 0; --i) {
    if (places.field(i).number() != kPlaceField) continue;
    absl::string_view entry = places.field(i).length_delimited();
    if (absl::ConsumePrefix(&entry, absl::StrCat(field, "="))) return std::string(entry);
  }
  return "";
}

std::string FlagOf(absl::string_view field) {
  return "--" + absl::StrReplaceAll(field, {{"_", "-"}});
}

std::string Named(const Message& message, absl::string_view field) {
  const std::string place = PlaceOf(message, field);
  return place.empty() ? FlagOf(field) : absl::StrCat(place, field);
}

absl::Status At(absl::string_view place, const absl::Status& status) {
  return status.ok() || absl::IsCancelled(status) ? status : Invalid(place, status.message());
}

}  // namespace linkloop
