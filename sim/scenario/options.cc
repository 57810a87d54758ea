#include "sim/scenario/options.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "google/protobuf/text_format.h"
#include "proto/notes.pb.h"

namespace linkloop {
namespace {

using google::protobuf::Message;

absl::Status OutOfRange(const Option& option, absl::string_view value) {
  const auto& notes = option.options();
  const bool whole = option.cpp_type() != Option::CPPTYPE_DOUBLE;
  return Invalid(FlagOf(option), " is ", value, "; it must be a ", whole ? "whole " : "",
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

std::string FlagOf(const Option& option) {
  return "--" + absl::StrReplaceAll(option.name(), {{"_", "-"}});
}

std::string DefaultOf(const Option& option) {
  google::protobuf::FieldDescriptorProto declaration;
  option.CopyTo(&declaration);
  return declaration.default_value();
}

absl::Status SetOption(const Option& option, const std::string& text, Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  switch (option.cpp_type()) {
    case Option::CPPTYPE_STRING:
      fields.SetString(&message, &option, text);
      return absl::OkStatus();
    case Option::CPPTYPE_BOOL:
      fields.SetBool(&message, &option, text == "true");
      return absl::OkStatus();
    case Option::CPPTYPE_ENUM: {
      std::vector<std::string> names(option.enum_type()->value_count());
      for (int i = 0; i < std::ssize(names); ++i) {
        names[i] = option.enum_type()->value(i)->name();
      }
      const auto* value = option.enum_type()->FindValueByName(text);
      if (value == nullptr) return UnknownName(option.name(), text, names);
      fields.SetEnum(&message, &option, value);
      return absl::OkStatus();
    }
    case Option::CPPTYPE_DOUBLE:
      if (double value = 0; absl::SimpleAtod(text, &value)) {
        fields.SetDouble(&message, &option, value);
        return absl::OkStatus();
      }
      break;
    case Option::CPPTYPE_UINT32:
      if (uint32_t value = 0; absl::SimpleAtoi(text, &value)) {
        fields.SetUInt32(&message, &option, value);
        return absl::OkStatus();
      }
      break;
    default:
      if (uint64_t value = 0; absl::SimpleAtoi(text, &value)) {
        fields.SetUInt64(&message, &option, value);
        return absl::OkStatus();
      }
  }
  return OutOfRange(option, Quoted(text));
}

absl::Status CompleteOptions(Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  for (const Option* option : OptionsOf(*message.GetDescriptor())) {
    const auto& notes = option->options();
    if (!fields.HasField(message, option)) {
      if (option->has_default_value())
        LINKLOOP_TRY(SetOption(*option, DefaultOf(*option), message));
    } else if (notes.HasExtension(proto::most)) {
      std::string text;
      google::protobuf::TextFormat::PrintFieldValueToString(message, option, -1, &text);
      double value = 0;
      const bool within = absl::SimpleAtod(text, &value) &&
                          value >= notes.GetExtension(proto::least) &&
                          value <= notes.GetExtension(proto::most);
      if (!within) return OutOfRange(*option, text);
    }
  }
  return absl::OkStatus();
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
