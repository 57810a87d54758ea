// What a link predictor is, and how it declares itself.

#ifndef LINKLOOP_CORE_PREDICT_PREDICTOR_H_
#define LINKLOOP_CORE_PREDICT_PREDICTOR_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/graph/change.h"
#include "core/graph/graph.h"
#include "core/predict/shortlist.h"

namespace linkloop {

// Each arm and replicate has its own, for the whole run, so it may keep state between rounds.
class Predictor {
 public:
  virtual ~Predictor() = default;

  // Sees the graph after every step.
  virtual void Observe(const Graph& /*graph*/, const Change& /*change*/) {}

  // Called once at the start of each round.
  virtual void Prepare(const Graph& /*graph*/, Users /*audience*/) {}

  // Says, once, that an account cannot be shown in the rest of this round. Lists refuse it anyway,
  // but a predictor that calls FillFrom() must leave it out of that.
  virtual void Withdraw(const Graph& /*graph*/, UserId /*account*/) {}

  // Offers scores to the list of one user. Runs for many users at once, and starts no tasks.
  virtual void Score(const Graph& graph, Shortlist& list) const = 0;
};

struct PredictorOption {
  std::string name;
  std::vector<std::string> choices;  // The first is the default.
  std::string help;
};

// A value for each of a predictor's options.
using Settings = std::map<std::string, std::string>;

struct PredictorKind {
  std::string name;
  std::string help;
  std::vector<PredictorOption> options;
  std::function<std::unique_ptr<Predictor>(const Settings&)> make;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_PREDICTOR_H_
