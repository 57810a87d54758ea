#ifndef LINKLOOP_CORE_METRICS_TRACKER_H_
#define LINKLOOP_CORE_METRICS_TRACKER_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "core/graph/change.h"
#include "core/graph/graph.h"
#include "core/state.h"

namespace linkloop {

// Values by the name of their trace column. A value that is undefined is left out.
using Readings = absl::flat_hash_map<absl::string_view, double>;

inline std::optional<double> ValueOf(const Readings& readings, absl::string_view name) {
  const auto found = readings.find(name);
  return found == readings.end() ? std::nullopt : std::optional(found->second);
}

// The names of the readings that are asked for.
struct Wanted {
  bool Any(std::initializer_list<absl::string_view> some) const {
    return std::find_first_of(names.begin(), names.end(), some.begin(), some.end()) != names.end();
  }

  std::vector<std::string> names;
};

// The ratio is undefined if `whole` is 0.
inline void SetRatio(Readings& readings, absl::string_view name, int64_t part, int64_t whole) {
  if (whole != 0) readings[name] = static_cast<double>(part) / static_cast<double>(whole);
}

// Keeps some measures of a graph up to date from its changes. Trackers run beside one another.
class Tracker {
 public:
  virtual ~Tracker() = default;

  // Sees the graph with the links that it is about to lose. Called only if there are any.
  virtual void BeforeRemovals(const Graph& /*graph*/, const Change& /*change*/) {}

  // Sees the graph after the change.
  virtual void Update(const Graph& graph, const Change& change) = 0;

  virtual void Measure(const Graph& graph, Readings& readings) const = 0;

  // For one whose measures depend on the order in which the links came.
  virtual void Keep(const Graph& /*graph*/, State& /*state*/) {}
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_TRACKER_H_
