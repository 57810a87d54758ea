// Instants and durations, and how they are written.

#ifndef LINKLOOP_SIM_TIME_H_
#define LINKLOOP_SIM_TIME_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace linkloop {

using Time = int64_t;      // Microseconds since 1970, UTC.
using Duration = int64_t;  // Microseconds.

inline constexpr Duration kSecond = 1'000'000;
inline constexpr Duration kMinute = 60 * kSecond;
inline constexpr Duration kHour = 60 * kMinute;
inline constexpr Duration kDay = 24 * kHour;
inline constexpr Duration kWeek = 7 * kDay;
inline constexpr Duration kYear = 365 * kDay + 6 * kHour;

// Times outside the years 1900 to 2199 are taken for mistakes.
inline constexpr Time kEarliest = -2'208'988'800 * kSecond;
inline constexpr Time kLatest = 7'258'118'400 * kSecond - 1;
inline constexpr Time kEndOfTime = INT64_MAX;

// Reads "90s", "1.5h" or "1d12h". `field` names it in the error.
absl::StatusOr<Duration> ParseDuration(absl::string_view field, absl::string_view text);

// Exactly, in the largest unit that divides it.
std::string FormatDuration(Duration duration);

// Roughly, such as "6.4 years".
std::string DescribeDuration(Duration duration);

// The round duration, from a second up, that is nearest to `wanted` by ratio. If `whole` is given,
// the result divides it.
Duration RoundDuration(Duration wanted, std::optional<Duration> whole = std::nullopt);

// Reads a date that has the year first or names the month, with or without a time of day. Without a
// zone it is UTC.
std::optional<Time> ParseDate(absl::string_view text);

// The same for a day in one of these forms of strptime's.
std::optional<Time> ParseDate(absl::string_view text, std::span<const char* const> days);

// ISO 8601, UTC.
std::string FormatTime(Time time);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_TIME_H_
