#include "sim/input/outliers.h"

#include <algorithm>
#include <cstdlib>

namespace linkloop {

std::optional<Outliers> FindOutliers(std::span<const Event> events, bool early) {
  const size_t most = std::max<size_t>(events.size() / 100, 1);
  if (events.size() < 10) return std::nullopt;
  const Duration bulk = events[events.size() - 1 - most].time - events[most].time;
  const double longest =
      static_cast<double>(bulk) * std::max(0.2, 100 / static_cast<double>(events.size()));
  const auto from_end = [&](size_t i) { return events[early ? i : events.size() - 1 - i].time; };
  for (size_t count = most; count > 0 && bulk > 0; --count) {
    if (static_cast<double>(std::abs(from_end(count) - from_end(count - 1))) <= longest) continue;
    return Outliers{.early = early,
                    .events = count,
                    .furthest = from_end(0),
                    .rest_bound = from_end(count),
                    .bulk = bulk};
  }
  return std::nullopt;
}

}  // namespace linkloop
