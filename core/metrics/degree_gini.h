// Inequality of in-, out- and total degree, in exact integers. A link costs constant time.

#ifndef LINKLOOP_CORE_METRICS_DEGREE_GINI_H_
#define LINKLOOP_CORE_METRICS_DEGREE_GINI_H_

#include <cstdint>
#include <functional>
#include <utility>

#include "core/metrics/distribution.h"
#include "core/metrics/tracker.h"

namespace linkloop {

class DegreeGini final : public Tracker {
 public:
  // Whether a user counts. The answer must never change.
  using Membership = std::function<bool(const Graph&, UserId)>;

  DegreeGini() = default;

  // For some users alone, whose mean degrees it measures too. Their links with anyone count.
  explicit DegreeGini(Membership counts) : counts_(std::move(counts)) {}

  void Update(const Graph& graph, const Change& change) override;
  void Measure(const Graph& graph, Readings& readings) const override;

 private:
  Membership counts_;
  int64_t users_ = 0;
  Distribution in_;
  Distribution out_;
  Distribution total_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_METRICS_DEGREE_GINI_H_
