#include "sim/time.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {
namespace {

constexpr std::array<std::pair<char, Duration>, 5> kUnits = {
    {{'w', kWeek}, {'d', kDay}, {'h', kHour}, {'m', kMinute}, {'s', kSecond}}};

// Takes a number and its unit off the front of `text`.
std::optional<double> ConsumeTerm(absl::string_view& text) {
  double count = 0;
  const char* const end = text.data() + text.size();
  const auto [unit, error] = std::from_chars(text.data(), end, count, std::chars_format::fixed);
  if (error != std::errc() || unit == end || !(count >= 0)) return std::nullopt;
  text.remove_prefix(unit + 1 - text.data());
  for (const auto& [letter, length] : kUnits) {
    if (*unit == letter) return count * static_cast<double>(length);
  }
  return std::nullopt;
}

std::optional<Time> ParseAs(absl::string_view format, absl::string_view text) {
  absl::Time time;
  if (!absl::ParseTime(format, text, &time, nullptr)) return std::nullopt;
  const Time micros = absl::ToUnixMicros(time);
  return micros >= kEarliest && micros <= kLatest ? std::optional(micros) : std::nullopt;
}

}  // namespace

absl::StatusOr<Duration> ParseDuration(absl::string_view field, absl::string_view text) {
  double total = 0;
  absl::string_view rest = text;
  do {
    const std::optional<double> term = ConsumeTerm(rest);
    if (!term) {
      return Invalid(field, " is ", Quoted(text),
                     "; write a number and one of the units s, m, h, d and w, such as 90m or 7d");
    }
    total += *term;
  } while (!rest.empty());
  if (total > static_cast<double>(300 * kYear)) {
    return Invalid(field, " is ", Quoted(text), "; it must be at most 300 years");
  }
  return std::llround(total);
}

std::string FormatDuration(Duration duration) {
  for (const auto& [letter, length] : kUnits) {
    if (duration >= length && duration % length == 0) {
      return absl::StrFormat("%d%c", duration / length, letter);
    }
  }
  if (duration == 0) return "0s";
  std::string text = absl::StrFormat("%d.%06d", duration / kSecond, duration % kSecond);
  text.erase(text.find_last_not_of('0') + 1);
  return text + "s";
}

std::string DescribeDuration(Duration duration) {
  constexpr std::array<std::pair<const char*, Duration>, 4> kWords = {
      {{"years", kYear}, {"days", kDay}, {"hours", kHour}, {"minutes", kMinute}}};
  const auto in = [&](const char* word, Duration unit) {
    return absl::StrFormat("%.3g %s", static_cast<double>(duration) / static_cast<double>(unit),
                           word);
  };
  for (const auto& [word, length] : kWords) {
    if (duration >= 2 * length) return in(word, length);
  }
  return in("seconds", kSecond);
}

Duration RoundDuration(Duration wanted, std::optional<Duration> whole) {
  std::vector<Duration> round;
  for (const int n : {1, 2, 5, 10, 15, 30}) round.insert(round.end(), {n * kSecond, n * kMinute});
  for (const int n : {1, 2, 3, 4, 6, 12}) round.push_back(n * kHour);
  for (const int n : {1, 2, 3, 4}) round.push_back(n * kDay);
  for (const int n : {1, 2, 3, 4, 6, 8, 13, 26, 52, 104, 208, 416}) round.push_back(n * kWeek);
  const auto miss = [&](Duration duration) {
    return std::abs(std::log(static_cast<double>(duration) / static_cast<double>(wanted + 1)));
  };
  Duration best = whole.value_or(kSecond);
  for (const Duration duration : round) {
    if (whole.value_or(0) % duration == 0 && miss(duration) < miss(best)) best = duration;
  }
  return best;
}

std::optional<Time> ParseDate(absl::string_view text) {
  static constexpr std::array kDays = {"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d",
                                       "%d %b %Y", "%b %d, %Y", "%b %d %Y",
                                       "%d-%b-%Y", "%d-%b-%y",  "%a, %d %b %Y"};
  if (!text.empty() && absl::ascii_isalpha(text.front())) {
    if (const std::optional<Time> time = ParseAs("%a %b %d %H:%M:%S %z %Y", text)) return time;
  }
  return ParseDate(text, kDays);
}

// A space in a format matches any amount of white space, or none.
std::optional<Time> ParseDate(absl::string_view text, std::span<const char* const> days) {
  constexpr size_t kLongest = 64;
  if (text.size() > kLongest || std::ranges::count_if(text, absl::ascii_isdigit) < 3 ||
      std::ranges::all_of(text, absl::ascii_isalnum))
    return std::nullopt;
  const size_t colon = text.find(':');
  std::string clock;
  if (colon != absl::string_view::npos) {
    const size_t hour = text.find_last_not_of("0123456789", colon - 1);
    if (colon == 0 || hour == absl::string_view::npos || !absl::StrContains("Tt ", text[hour]))
      return std::nullopt;
    if (!absl::ConsumeSuffix(&text, "UTC")) absl::ConsumeSuffix(&text, "GMT");
    const absl::string_view rest = text.substr(colon);
    const bool halves = rest.find_first_of("Mm") != absl::string_view::npos;
    clock = absl::StrCat(text[hour] != ' '                        ? "%ET"
                         : text[hour - (hour > 0 ? 1 : 0)] == ',' ? ", "
                                                                  : " ",
                         halves ? "%I:%M" : "%H:%M",
                         rest.size() > 3 && rest[3] == ':' ? ":%E*S" : "", halves ? " %p" : "",
                         rest.find_first_of("Zz+-") != absl::string_view::npos ? " %Ez" : "");
  }
  for (const char* day : days) {
    if (const std::optional<Time> time = ParseAs(absl::StrCat(day, clock), text)) return time;
  }
  return std::nullopt;
}

std::string FormatTime(Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixMicros(time), absl::UTCTimeZone());
}

}  // namespace linkloop
