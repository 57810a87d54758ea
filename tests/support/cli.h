#ifndef LINKLOOP_TESTS_SUPPORT_CLI_H_
#define LINKLOOP_TESTS_SUPPORT_CLI_H_

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "tests/support/files.h"

namespace linkloop {

// Runs the program in a folder that holds log.csv.
class Cli : public testing::Test {
 protected:
  Cli() { scratch_.Write("log.csv", AsCsv(RandomEvents(1, 100, 600))); }

  // Standard output, after a success.
  std::string Succeeds(const std::string& arguments) const {
    EXPECT_EQ(Call(arguments), 0) << File("stderr");
    return File("stdout");
  }

  void Fails(const std::string& arguments, const std::string& message) const {
    EXPECT_EQ(Call(arguments), 1) << arguments;
    const std::string error = File("stderr");
    EXPECT_THAT(error, testing::StartsWith("linkloop: "));
    EXPECT_THAT(error, testing::HasSubstr(message));
    EXPECT_EQ(error.find('\n'), error.size() - 1) << error;
  }

  std::string File(const std::string& name) const { return Contents(scratch_ / name); }

  // The exit status of a script, in which $LINKLOOP is the program.
  int Shell(const std::string& script) const {
    const std::string command =
        absl::StrCat("cd '", scratch_ / "", "' && LINKLOOP='" LINKLOOP_PROGRAM "' && { ", script,
                     "\n} >stdout 2>stderr");
    // NOLINTNEXTLINE(bugprone-command-processor): the arguments are typed as at a shell.
    const int status = std::system(command.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  Scratch scratch_;

 private:
  int Call(const std::string& arguments) const { return Shell("\"$LINKLOOP\" " + arguments); }
};

}  // namespace linkloop

#endif  // LINKLOOP_TESTS_SUPPORT_CLI_H_
