// The kinds of flag that commands are made of. CLI11 is slow to compile, so they have no source
// file.

#ifndef LINKLOOP_TOOLS_CLI_FLAGS_H_
#define LINKLOOP_TOOLS_CLI_FLAGS_H_

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/spelling.h"
#include "core/status.h"
#include "proto/notes.pb.h"
#include "sim/places.h"
#include "tools/cli/commands.h"

namespace linkloop {

// A scenario may follow the last of the files.
inline void KeepFiles(const Option& option, std::vector<std::string> files, ScenarioFlags& flags) {
  if (files.size() > 1 && files.back().ends_with(".txtpb")) {
    flags.file = files.back();
    files.pop_back();
  }
  flags.options.emplace_back(&option, std::move(files));
}

// One for each of the message's options.
inline void AddFlags(CLI::App& command, const google::protobuf::Descriptor& message,
                     ScenarioFlags& flags, const std::string& heading = "Options",
                     absl::string_view except = "") {
  for (const Option* option : OptionsOf(message)) {
    if (option->name() == except) continue;
    const std::string& help = option->options().GetExtension(proto::help);
    const auto keep = [option, &flags](const std::string& text) {
      flags.options.push_back({option, {text}});
    };
    if (option->cpp_type() == Option::CPPTYPE_BOOL) {
      command
          .add_flag_function(
              FlagOf(option->name()), [keep](int64_t count) { keep(count > 0 ? "true" : "false"); },
              help)
          ->group(heading);
      continue;
    }
    const std::string& form = option->options().GetExtension(proto::form);
    if (option->is_repeated()) {
      const auto keep_all = [option, &flags](const std::vector<std::string>& values) {
        KeepFiles(*option, values, flags);
      };
      command.add_option_function<std::vector<std::string>>(FlagOf(option->name()), keep_all, help)
          ->group(heading)
          ->type_name(form)
          ->take_all();
      continue;
    }
    command.add_option_function<std::string>(FlagOf(option->name()), keep, help)
        ->group(heading)
        ->type_name(form.empty() ? "N" : form)
        ->default_str(DefaultOf(*option));
  }
}

// Decimal only, whatever the leading zeros, and never negative.
template <typename Number>
CLI::Option* AddNumber(CLI::App& command, const std::string& flag, Number& number,
                       const std::string& help) {
  const auto read = [flag, &number](const std::string& text) {
    if (absl::SimpleAtoi(text, &number) && !absl::StrContains(text, '-')) return;
    throw CLI::ValidationError(absl::StrCat(flag, " is ", Quoted(text), "; it must be a whole ",
                                            "number from 0 to ",
                                            std::numeric_limits<Number>::max()));
  };
  return command.add_option(flag)->description(help)->each(read)->type_name("N");
}

// Words that fit nowhere are errors, with the nearest name that would.
inline absl::Status CheckLeftovers(const CLI::App& app) {
  const std::vector<std::string> leftovers = app.remaining();
  if (leftovers.empty()) return absl::OkStatus();
  const std::string word = leftovers.front().substr(0, leftovers.front().find('='));
  std::vector<std::string> names;
  if (absl::StartsWith(word, "-")) {
    for (const CLI::Option* flag : app.get_options()) {
      if (flag->nonpositional()) names.push_back(flag->get_name());
    }
    return UnknownName("option", word, names);
  }
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (!names.empty()) return UnknownName("command", word, names);
  return Invalid(Quoted(word), " belongs to no option; see linkloop ", app.get_name(), " --help");
}

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_CLI_FLAGS_H_
