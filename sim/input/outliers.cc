#include "sim/input/outliers.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace linkloop {
namespace {

constexpr size_t kEventsPerOutlier = 20;  // At least.
constexpr Duration kUnlikeFactor = 20;    // Over the bulk's longest silence.
constexpr Duration kMostStretch = 5;      // Over the bulk's span.

}  // namespace

std::optional<Outliers> FindOutliers(std::span<const Event> events, bool early) {
  if (events.size() < kEventsPerOutlier) return std::nullopt;
  const size_t outer = events.size() / kEventsPerOutlier;
  const auto time_at = [&](size_t i) { return events[early ? i : events.size() - 1 - i].time; };
  const auto apart = [&](size_t i, size_t j) { return std::abs(time_at(i) - time_at(j)); };
  const Duration bulk = apart(outer, events.size() - 1 - outer);
  const Duration stretch = apart(0, outer);
  if (bulk == 0 || stretch <= bulk / 5) return std::nullopt;

  Duration longest = 0;
  for (size_t i = outer + 1; i < events.size() - outer; ++i)
    longest = std::max(longest, apart(i - 1, i));
  const Duration unlike = kUnlikeFactor * longest;
  const bool stretched = stretch > kMostStretch * bulk;
  for (size_t count = outer; count > 0; --count) {
    const Duration silence = apart(count - 1, count);
    const bool parts = stretched ? silence > unlike || apart(count - 1, outer) > bulk
                                 : silence > std::max(unlike, bulk / 5);
    if (!parts) continue;
    return Outliers{
        .early = early, .events = count, .furthest = time_at(0), .rest_bound = time_at(count)};
  }
  return std::nullopt;
}

bool HasOutlyingSilence(const proto::InputSummary& log) {
  const proto::InputSummary::Silence& longest = log.longest_silence();
  const uint64_t fewer = std::min(longest.events_before(), log.events() - longest.events_before());
  const Duration silence = longest.until() - longest.from();
  const Duration rest = log.last_time() - log.first_time() - silence;
  return fewer * kEventsPerOutlier <= log.events() &&
         silence > std::min(rest, std::max(kUnlikeFactor * longest.next_longest(), rest / 5));
}

std::string FlagToStopAt(Time time, bool early) {
  return early ? absl::StrCat("--from ", FormatTime(time))
               : absl::StrCat("--until ", FormatTime(time + kSecond));
}

}  // namespace linkloop
