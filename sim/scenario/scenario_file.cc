#include "sim/scenario/scenario_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/spelling.h"
#include "core/status.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "sim/input/byte_source.h"
#include "sim/places.h"
#include "sim/scenario/migration.h"
#include "sim/scenario/options.h"
#include "sim/scenario/sweep.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;
using google::protobuf::TextFormat;

constexpr size_t kLongestFile = 1 << 22;
constexpr const char* kScenarioHeading =
    "# proto-file: proto/scenario.proto\n# proto-message: linkloop.proto.Scenario\n";

// The field of that name, in any message of a scenario, with the way to it.
std::pair<const Option*, const char*> FindField(const std::string& name) {
  for (const auto& [type, advice] :
       {std::pair(proto::Scenario::descriptor(), "at the top of the file, outside any braces"),
        {proto::Input::descriptor(), "inside input { }"},
        {proto::Arm::descriptor(), "inside arm { }"},
        {proto::Window::descriptor(), "inside window { }"},
        {proto::Generator::descriptor(), "inside input { generate { } }"}}) {
    if (const Option* field = type->FindFieldByName(name)) return {field, advice};
  }
  return {nullptr, ""};
}

std::string UnknownField(const std::string& type_name, const std::string& name) {
  const auto* type =
      proto::Scenario::descriptor()->file()->pool()->FindMessageTypeByName(type_name);
  if (type == proto::Window::descriptor() && proto::Arm::descriptor()->FindFieldByName(name)) {
    return absl::StrCat(name, " belongs inside the window's change { }");
  }
  if (const auto [field, advice] = FindField(name); field != nullptr) {
    return absl::StrCat(name, " does not belong here; write it ", advice);
  }
  std::vector<std::string> names;
  for (int i = 0; type != nullptr && i < type->field_count(); ++i) {
    names.emplace_back(type->field(i)->name());
  }
  return std::string(UnknownName("field", name, names).message());
}

// For a value of the wrong form.
const char* CureFor(absl::string_view message) {
  const auto says = [&](absl::string_view text) { return absl::StrContains(message, text); };
  if (says("Expected string") || says("Need space between number"))
    return "put the value in quotes";
  if (says("got: %")) return "write a share as 0.2, but a window's bound or a horizon as \"20%\"";
  if (says("got: \"") || says("got: '")) return "write the value without quotes";
  if (says("Expected integer") || says("Integer out of range"))
    return "write a whole number, from 0";
  return says("Expected double") ? "write a number" : nullptr;
}

// Adds the cure to protobuf's messages. `word` is set to the text at fault, where they quote it.
std::string Explained(absl::string_view message, absl::string_view line, std::string& word) {
  if (absl::EndsWith(message, "got: ")) return "the file ends too early; a } or a value is missing";
  if (const char* cure = CureFor(message))
    return absl::StrCat(Quoted(line), " cannot be read; ", cure);
  const std::vector<std::string> parts = absl::StrSplit(message, '"');
  if (parts.size() < 4) return std::string(message);
  // Message type "T" has no field named "f".
  if (absl::StrContains(parts[2], "no field")) return UnknownField(parts[1], word = parts[3]);
  // Unknown enumeration value of "v" for field "f". Invalid value for boolean field "f". Value:
  // "v".
  const bool choice = absl::StartsWith(message, "Unknown enumeration");
  const Option* const field = FindField(parts[choice ? 3 : 1]).first;
  if (field == nullptr) return std::string(message);
  word = parts[choice ? 1 : 3];
  proto::Window window;
  proto::Scenario scenario;
  const bool of_window = field->containing_type() == proto::Window::descriptor();
  return std::string(
      SetOption(*field, word, "", of_window ? static_cast<Message&>(window) : scenario).message());
}

class FirstError final : public google::protobuf::io::ErrorCollector {
 public:
  explicit FirstError(absl::string_view file) : lines_(absl::StrSplit(file, '\n')) {}

#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int column, absl::string_view message) override {
#else
  void AddError(int line, int column, const std::string& message) override {
#endif
    if (!text_.empty()) return;
    std::string word;
    line = std::clamp(line, 0, static_cast<int>(lines_.size()) - 1);
    const std::string explained =
        Explained(message, absl::StripAsciiWhitespace(lines_[line]), word);
    // The parser tells where it stands, which is after a word that it does not know.
    for (absl::string_view before = lines_[line].substr(0, column); line > 0;) {
      if (absl::StrContains(before.substr(0, before.find('#')), word)) break;
      before = lines_[--line];
    }
    text_ = absl::StrCat("line ", line + 1, ": ", explained);
  }

  const std::string& text() const { return text_; }

 private:
  std::vector<absl::string_view> lines_;
  std::string text_;
};

void SetPlaces(const std::string& file, const TextFormat::ParseInfoTree& tree, Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const Option*> fields;
  reflection.ListFields(message, &fields);
  for (const Option* field : fields) {
    const bool repeated = field->is_repeated();
    int line = 0;
    for (int i = 0; i < (repeated ? reflection.FieldSize(message, field) : 1); ++i) {
      // A list in brackets has one location for all its elements.
      line = std::max(line, tree.GetLocation(field, repeated ? i : -1).line);
      const std::string place = absl::StrCat(file, ", line ", line + 1, ": ");
      SetPlace(message, repeated ? absl::StrCat(field->name(), " ", i) : field->name(), place);
      if (field->message_type() == nullptr) continue;
      Message& part = repeated ? *reflection.MutableRepeatedMessage(&message, field, i)
                               : *reflection.MutableMessage(&message, field);
      SetPlace(part, "", place);
      SetPlaces(file, *tree.GetTreeForNested(field, repeated ? i : -1), part);
    }
  }
}

using PathChange = absl::FunctionRef<std::string(const std::string&)>;

void ChangePaths(const google::protobuf::Descriptor& declared, PathChange change, Message& owner) {
  for (const Option* option : OptionsOf(declared)) {
    if (!NamesFile(*option) || TextOf(owner, *option).empty()) continue;
    std::vector<std::string> paths = ValuesOf(owner, *option);
    for (std::string& path : paths) path = path == kStandardInput ? path : change(path);
    SetValues(*option, paths, owner);
  }
}

// For a scenario or an arm.
template <typename Owner>
void ChangeArmPaths(PathChange change, Owner& owner) {
  ChangePaths(*proto::Arm::descriptor(), change, owner);
  for (proto::Window& window : *owner.mutable_window()) {
    if (window.has_change()) ChangeArmPaths(change, *window.mutable_change());
  }
  for (std::string& text : *owner.mutable_sweep()) {
    Sweep sweep = Sweep::Parse(text);
    const Option* const option = FindOption(sweep.option);
    if (option == nullptr || !NamesFile(*option)) continue;
    for (std::string& value : sweep.values) value = value.empty() ? value : change(value);
    text = absl::StrCat(sweep.option, "=", absl::StrJoin(sweep.values, ","));
  }
}

void ChangePaths(PathChange change, proto::Scenario& scenario) {
  if (scenario.has_input())
    ChangePaths(*proto::Input::descriptor(), change, *scenario.mutable_input());
  ChangeArmPaths(change, scenario);
  for (proto::Arm& arm : *scenario.mutable_arm()) ChangeArmPaths(change, arm);
  for (proto::Arm& variant : *scenario.mutable_variant()) ChangeArmPaths(change, variant);
}

void FollowMovedFiles(const fs::path& folder, proto::Scenario& scenario) {
  const auto follow = [&](const std::string& name) {
    const fs::path way =
        fs::path(name).lexically_normal().lexically_relative(scenario.written_in());
    const fs::path moved = (folder / way).lexically_normal();
    std::error_code ignored;
    return !fs::exists(name, ignored) && fs::exists(moved, ignored) ? moved.string() : name;
  };
  ChangePaths(follow, scenario);
  scenario.clear_written_in();
}

// Up to format 3 the heading gave no format, and a run's scenario always opened with the control.
bool IsStoredInFormat3(absl::string_view text, const proto::Scenario& scenario) {
  return absl::StartsWith(text, absl::StrCat(kScenarioHeading, "\n")) && !scenario.arm().empty() &&
         scenario.arm(0).name() == "control" && scenario.has_distance_sources();
}

}  // namespace

absl::StatusOr<proto::Scenario> ReadScenario(const fs::path& path) {
  std::ifstream file(path);
  file.peek();
  if (file.fail()) return Invalid("cannot read ", path.string(), ": ", std::strerror(errno));
  std::string bytes(kLongestFile, '\0');
  bytes.resize(file.read(bytes.data(), kLongestFile).gcount());
  const std::string text(absl::StripPrefix(bytes, "\xEF\xBB\xBF"));
  const char* const hint =
      path.extension() == ".txtpb" ? "" : " (If this is a log, put --events before it.)";
  if (bytes.size() == kLongestFile) {
    return Invalid(path.string(), " is too long for a scenario; the limit is 4 MB", hint);
  }
  FirstError error(text);
  TextFormat::ParseInfoTree places;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.WriteLocationsTo(&places);
  parser.SetRecursionLimit(10);
  proto::Scenario scenario;
  if (!parser.ParseFromString(text, &scenario)) {
    return Invalid(path.string(), ", ", error.text(), hint);
  }
  SetPlaces(path.string(), places, scenario);
  ChangePaths([&](const std::string& name) { return (path.parent_path() / name).string(); },
              scenario);
  if (scenario.has_written_in()) FollowMovedFiles(fs::absolute(path).parent_path(), scenario);
  if (IsStoredInFormat3(text, scenario)) MigrateFromFormat3(scenario);
  return scenario;
}

proto::Scenario Portable(proto::Scenario scenario) {
  ChangePaths([](const std::string& name) { return fs::absolute(name).string(); }, scenario);
  scenario.DiscardUnknownFields();
  return scenario;
}

proto::Scenario WithFileNames(proto::Scenario scenario) {
  const auto file_name = [](const std::string& name) {
    const fs::path path = fs::path(name).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename().string();
  };
  ChangePaths(file_name, scenario);
  return scenario;
}

proto::Scenario WithoutPaths(proto::Scenario scenario) {
  ChangePaths([](const std::string& /*name*/) { return "FILE"; }, scenario);
  return scenario;
}

std::vector<fs::path> FilesOf(proto::Scenario scenario) {
  std::vector<fs::path> files;
  ChangePaths([&](const std::string& name) { return files.emplace_back(name).string(); }, scenario);
  return files;
}

std::string FormatScenario(const proto::Scenario& scenario) {
  TextFormat::Printer printer;
  printer.SetUseUtf8StringEscaping(true);
  printer.SetHideUnknownFields(true);
  std::string text;
  printer.PrintToString(scenario, &text);
  return absl::StrCat(kScenarioHeading, "# format: 4\n\n", text);
}

}  // namespace linkloop
