#include "sim/scenario/scenario_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/text_format.h"

namespace linkloop {
namespace {

// Adds the cure to protobuf's messages, such as: Message type "T" has no field named "f".
std::string Explained(absl::string_view message) {
  if (absl::StartsWith(message, "Expected string"))
    return absl::StrCat(message, "; put the value in quotes");
  if (absl::StartsWith(message, "Expected") &&
      (absl::StrContains(message, "got: \"") || absl::StrContains(message, "got: '"))) {
    return absl::StrCat(message, "; write the value without quotes");
  }
  const std::vector<std::string> parts = absl::StrSplit(message, '"');
  if (parts.size() < 4 || !absl::StrContains(parts[2], "no field")) return std::string(message);
  const auto* type = proto::Scenario::descriptor()->file()->pool()->FindMessageTypeByName(parts[1]);
  std::vector<std::string> names;
  for (int i = 0; type != nullptr && i < type->field_count(); ++i) {
    names.emplace_back(type->field(i)->name());
  }
  return std::string(UnknownName("field", parts[3], names).message());
}

class FirstError final : public google::protobuf::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int /*column*/, absl::string_view message) override {
#else
  void AddError(int line, int /*column*/, const std::string& message) override {
#endif
    if (text_.empty()) text_ = absl::StrCat("line ", line + 1, ": ", Explained(message));
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace

absl::StatusOr<proto::Scenario> ReadScenario(const std::filesystem::path& path) {
  std::ifstream file(path);
  file.peek();
  if (file.fail()) return Invalid("cannot read ", path.string(), ": ", std::strerror(errno));
  if (file.peek() == 0xEF) file.ignore(3);  // A byte-order mark.
  google::protobuf::io::IstreamInputStream stream(&file);
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  proto::Scenario scenario;
  if (!parser.Parse(&stream, &scenario)) {
    return Invalid(
        path.string(), ", ", error.text(),
        path.extension() == ".txtpb" ? "" : " (If this is a log, put --events before it.)");
  }
  if (!scenario.input().events().empty()) {
    scenario.mutable_input()->set_events((path.parent_path() / scenario.input().events()).string());
  }
  return scenario;
}

std::string FormatScenario(const proto::Scenario& scenario) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  printer.PrintToString(scenario, &text);
  return "# proto-file: proto/scenario.proto\n# proto-message: linkloop.proto.Scenario\n\n" + text;
}

}  // namespace linkloop
