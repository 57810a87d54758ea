#include "sim/scenario/options.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "google/protobuf/reflection.h"
#include "google/protobuf/text_format.h"
#include "proto/notes.pb.h"
#include "sim/places.h"

namespace linkloop {
namespace {

const Option* FieldOf(const Message& message, const Option& option) {
  return message.GetDescriptor()->FindFieldByName(option.name());
}

absl::Status OutOfRange(const Message& message, const Option& option, absl::string_view value) {
  const auto& notes = option.options();
  const bool whole = option.cpp_type() != Option::CPPTYPE_DOUBLE;
  return Invalid(Named(message, option.name()), " is ", value, "; it must be a ",
                 whole ? "whole " : "",
                 absl::StrFormat("number from %.10g", notes.GetExtension(proto::least)),
                 notes.HasExtension(proto::most)
                     ? absl::StrFormat(" to %.10g", notes.GetExtension(proto::most))
                     : "");
}

}  // namespace

std::vector<const Option*> OptionsOf(const google::protobuf::Descriptor& message) {
  std::vector<const Option*> options;
  for (int i = 0; i < message.field_count(); ++i) {
    if (message.field(i)->options().HasExtension(proto::help)) options.push_back(message.field(i));
  }
  return options;
}

const Option* FindOption(absl::string_view name) {
  for (const auto* message :
       {proto::Arm::descriptor(), proto::Scenario::descriptor(), proto::Input::descriptor()}) {
    for (const Option* option : OptionsOf(*message)) {
      if (option->name() == name) return option;
    }
  }
  return nullptr;
}

std::string DefaultOf(const Option& option) {
  google::protobuf::FieldDescriptorProto declaration;
  option.CopyTo(&declaration);
  return declaration.default_value();
}

bool NamesFile(const Option& option) {
  return option.options().GetExtension(proto::form) == "FILE";
}

bool IsSet(const Message& message, const Option& option) {
  if (option.is_repeated()) return !ValuesOf(message, option).empty();
  return message.GetReflection()->HasField(message, FieldOf(message, option));
}

void ClearOption(const Option& option, Message& message) {
  message.GetReflection()->ClearField(&message, FieldOf(message, option));
}

std::vector<std::string> ValuesOf(const Message& message, const Option& option) {
  if (!option.is_repeated()) return {TextOf(message, option)};
  const auto values = message.GetReflection()->GetRepeatedFieldRef<std::string>(message, &option);
  std::vector<std::string> texts(values.size());
  for (int i = 0; i < values.size(); ++i) texts[i] = values.Get(i);
  return texts;
}

void SetValues(const Option& option, const std::vector<std::string>& values, Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  if (!option.is_repeated())
    return fields.SetString(&message, FieldOf(message, option), values.back());
  fields.ClearField(&message, &option);
  for (const std::string& value : values) fields.AddString(&message, &option, value);
}

std::string TextOf(const Message& message, const Option& option) {
  if (option.is_repeated()) return absl::StrJoin(ValuesOf(message, option), ", ");
  const Option* const field = FieldOf(message, option);
  if (field->cpp_type() == Option::CPPTYPE_STRING) {
    return message.GetReflection()->GetString(message, field);
  }
  std::string text;
  google::protobuf::TextFormat::PrintFieldValueToString(message, field, -1, &text);
  return text;
}

absl::Status SetOption(const Option& option, const std::string& text, absl::string_view place,
                       Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const Option* const field = FieldOf(message, option);
  SetPlace(message, option.name(), place);
  switch (option.cpp_type()) {
    case Option::CPPTYPE_STRING:
      if (option.is_repeated()) SetPlace(message, absl::StrCat(option.name(), " 0"), place);
      SetValues(option, {text}, message);
      return absl::OkStatus();
    case Option::CPPTYPE_BOOL:
      if (text != "true" && text != "false") {
        return At(place, UnknownName(option.name(), text, {"true", "false"}));
      }
      fields.SetBool(&message, field, text == "true");
      return absl::OkStatus();
    case Option::CPPTYPE_ENUM: {
      std::vector<std::string> names(option.enum_type()->value_count());
      for (int i = 0; i < std::ssize(names); ++i) {
        names[i] = option.enum_type()->value(i)->name();
      }
      const auto* value = option.enum_type()->FindValueByName(text);
      if (value == nullptr) return At(place, UnknownName(option.name(), text, names));
      fields.SetEnum(&message, field, value);
      return absl::OkStatus();
    }
    case Option::CPPTYPE_DOUBLE:
      if (double value = 0; absl::SimpleAtod(text, &value)) {
        fields.SetDouble(&message, field, value);
        return absl::OkStatus();
      }
      break;
    case Option::CPPTYPE_UINT32:
      if (uint32_t value = 0; absl::SimpleAtoi(text, &value)) {
        fields.SetUInt32(&message, field, value);
        return absl::OkStatus();
      }
      break;
    default:
      if (uint64_t value = 0; absl::SimpleAtoi(text, &value)) {
        fields.SetUInt64(&message, field, value);
        return absl::OkStatus();
      }
  }
  return OutOfRange(message, option, Quoted(text));
}

absl::Status CheckOptions(const google::protobuf::Descriptor& declared, const Message& message) {
  for (const Option* option : OptionsOf(declared)) {
    const auto& notes = option->options();
    if (!IsSet(message, *option) || !notes.HasExtension(proto::most)) continue;
    const std::string text = TextOf(message, *option);
    double value = 0;
    const bool within = absl::SimpleAtod(text, &value) &&
                        value >= notes.GetExtension(proto::least) &&
                        value <= notes.GetExtension(proto::most);
    if (!within) return OutOfRange(message, *option, text);
  }
  return absl::OkStatus();
}

absl::Status CompleteOptions(const google::protobuf::Descriptor& declared, Message& message) {
  for (const Option* option : OptionsOf(declared)) {
    if (IsSet(message, *option) || !option->has_default_value()) continue;
    LINKLOOP_TRY(SetOption(*option, DefaultOf(*option), "", message));
  }
  return CheckOptions(declared, message);
}

const Option* RivalOf(const Option& option) {
  if (option.name() == "budget") return FindOption("dose");
  return option.name() == "dose" ? FindOption("budget") : nullptr;
}

void CopyArmOptions(const Message& from, Message& to) {
  for (const Option* option : OptionsOf(*proto::Arm::descriptor())) {
    if (!IsSet(from, *option)) continue;
    if (const Option* rival = RivalOf(*option); rival != nullptr && !IsSet(from, *rival))
      ClearOption(*rival, to);
    SetOption(*option, TextOf(from, *option), PlaceOf(from, option->name()), to).IgnoreError();
  }
}

Message& OwnerOf(const Option& option, proto::Scenario& scenario) {
  if (option.containing_type() == proto::Input::descriptor()) return *scenario.mutable_input();
  return scenario;
}

absl::StatusOr<uint32_t> ParseSources(const Message& message, const std::string& text) {
  uint32_t sources = kMaxUsers;
  if (text == "all" || (absl::SimpleAtoi(text, &sources) && sources >= 2)) return sources;
  return Invalid(Named(message, "distance_sources"), " is ", Quoted(text),
                 "; it must be at least 2, or all");
}

absl::StatusOr<Wanted> ParseMetrics(absl::string_view list, const std::vector<std::string>& known) {
  Wanted wanted;
  for (const absl::string_view part : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(part));
    if (name == "all") return Wanted{known};
    if (std::ranges::find(known, name) == known.end()) return UnknownName("metric", name, known);
    wanted.names.push_back(name);
  }
  return wanted;
}

void SetPredictors(absl::string_view list, proto::Scenario& scenario) {
  scenario.clear_arm();
  if (list == "none") {
    scenario.add_arm()->set_name("control");
    return;
  }
  for (const absl::string_view predictor : absl::StrSplit(list, ',')) {
    scenario.add_arm()->set_predictor(std::string(absl::StripAsciiWhitespace(predictor)));
  }
}

}  // namespace linkloop
