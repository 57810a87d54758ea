#include "sim/run/sbatch_options.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {
namespace {

// An option of sbatch that `submit` must recognise.
struct SbatchSpelling {
  absl::string_view name;
  absl::string_view shortest;  // The shortest abbreviation that no other option shares.
  absl::string_view letter;
};

constexpr std::array<SbatchSpelling, 6> kSbatchSpellings = {{{"--array", "--ar", "-a"},
                                                             {"--chdir", "--ch", "-D"},
                                                             {"--dependency", "--dep", "-d"},
                                                             {"--output", "--ou", "-o"},
                                                             {"--quiet", "--qui", "-Q"},
                                                             {"--wait", "--wait", "-W"}}};

// These take no value, so more letters can follow in the same word, as in -Ha0-3.
constexpr absl::string_view kLettersWithoutValue = "hHOQsvVW";

struct SbatchOption {
  std::string name;  // In full, if it is one of kSbatchSpellings.
  std::string value;
  std::vector<std::string> words;  // As the user wrote it.
};

// Removes the first option from `words`, with its value.
absl::StatusOr<SbatchOption> TakeSbatchOption(std::deque<std::string>& words) {
  std::string word = std::move(words.front());
  words.pop_front();
  if (!word.starts_with('-') || word == "-" || word == "--") {
    return Invalid("--sbatch has ", Quoted(word),
                   ", which is not an option of sbatch; write one as in --sbatch=--time=60");
  }
  SbatchOption option;
  if (word.starts_with("--")) {
    std::tie(option.name, option.value) =
        std::pair<std::string, std::string>(absl::StrSplit(word, absl::MaxSplits('=', 1)));
  } else {
    if (word.size() > 2 && absl::StrContains(kLettersWithoutValue, word[1])) {
      words.push_front("-" + word.substr(2));
      word.resize(2);
    }
    option.name = word.substr(0, 2);
    option.value = word.substr(2);
  }
  option.words = {word};
  if (word == option.name && !words.empty() && !words.front().starts_with('-')) {
    option.words.push_back(option.value = words.front());
    words.pop_front();
  }
  for (const auto& [name, shortest, letter] : kSbatchSpellings) {
    if (option.name == letter ||
        (absl::StartsWith(name, option.name) && absl::StartsWith(option.name, shortest))) {
      option.name = std::string(name);
    }
  }
  return option;
}

// The "%2" of the array "0-3%2", or nothing if it has no throttle.
absl::StatusOr<std::string> ThrottleOf(const std::string& array, const std::string& all_tasks) {
  const size_t percent = std::min(array.find('%'), array.size());
  const std::string tasks = array.substr(0, percent);
  std::string throttle = array.substr(percent);
  uint32_t at_once = 0;
  if ((tasks.empty() || tasks == all_tasks) &&
      (throttle.empty() || absl::SimpleAtoi(throttle.substr(1), &at_once))) {
    return throttle;
  }
  return Invalid("--sbatch asks for the array ", Quoted(array), ", but the shards need the tasks ",
                 all_tasks, "; to run at most N at once, write --sbatch=--array=%N");
}

}  // namespace

absl::StatusOr<SbatchOptions> DivideSbatchOptions(const std::vector<std::string>& words,
                                                  uint32_t shards) {
  const std::string all_tasks = absl::StrCat("0-", shards - 1);
  std::string throttle;
  SbatchOptions divided;
  divided.waits = std::getenv("SBATCH_WAIT") != nullptr;
  for (std::deque<std::string> rest(words.begin(), words.end()); !rest.empty();) {
    LINKLOOP_ASSIGN(const SbatchOption option, TakeSbatchOption(rest));
    if (option.name == "--chdir") {
      return Invalid(
          "--sbatch cannot set --chdir, since the jobs run in the shards' folder; "
          "choose its place with --out");
    }
    if (option.name == "--quiet") continue;
    if (option.name == "--array") {
      LINKLOOP_ASSIGN(throttle, ThrottleOf(option.value, all_tasks));
      continue;
    }
    if (option.name == "--wait") divided.waits = true;
    if (option.name == "--output") divided.output = option.value;
    if (option.name != "--wait")
      std::ranges::copy(option.words, std::back_inserter(divided.for_array));
    if (option.name != "--dependency")
      std::ranges::copy(option.words, std::back_inserter(divided.for_merge));
  }
  divided.for_array.insert(divided.for_array.begin(), "--array=" + all_tasks + throttle);
  return divided;
}

}  // namespace linkloop
