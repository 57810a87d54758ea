#include "sim/time.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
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
  // A space in a format matches any amount of white space, or none.
  static constexpr std::array kFormats = {
      "%Y-%m-%d%ET%H:%M:%E*S %Ez", "%Y-%m-%d %H:%M:%E*S",     "%Y-%m-%d%ET%H:%M:%E*S",
      "%Y-%m-%d %H:%M:%E*S %Ez",   "%Y-%m-%d %H:%M:%E*S UTC", "%Y-%m-%d%ET%H:%M %Ez",
      "%Y-%m-%d%ET%H:%M",          "%Y-%m-%d %H:%M",          "%Y-%m-%d",
      "%a %b %d %H:%M:%S %z %Y"};
  for (const char* format : kFormats) {
    absl::Time time;
    if (!absl::ParseTime(format, text, &time, nullptr)) continue;
    const Time micros = absl::ToUnixMicros(time);
    if (micros >= kEarliest && micros <= kLatest) return micros;
  }
  return std::nullopt;
}

std::string FormatTime(Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixMicros(time), absl::UTCTimeZone());
}

}  // namespace linkloop
