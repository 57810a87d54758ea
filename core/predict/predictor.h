// What a link predictor is, and how it declares itself.

#ifndef LINKLOOP_CORE_PREDICT_PREDICTOR_H_
#define LINKLOOP_CORE_PREDICT_PREDICTOR_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/graph/change.h"
#include "core/graph/graph.h"
#include "core/predict/shortlist.h"
#include "core/state.h"

namespace linkloop {

struct Features;
class TextProfiles;
class UserIds;

// What a round will ask of a predictor. It lasts as long as the round does.
struct Request {
  Users audience;
  ListRules rules;
  const TextProfiles* text = nullptr;  // For a predictor that needs it.
  const Features* features = nullptr;
  const UserIds* ids = nullptr;  // It may have users who are yet to arrive.
  bool far_pairs = false;        // Whether scores far below any list's will be probed.
  // Whether each list will be just the best under `rules` among the candidates in the graph given.
  // Otherwise lists may bar further accounts, or be probed.
  bool plain_lists = false;
  // If set, a Prepare() that fits a model calls it before each iteration, with the number of those
  // that are done, and their total if that is known.
  std::function<void(uint32_t done, std::optional<uint32_t> total)> on_iteration{};
};

// Opens the list of the i-th of some users, passes it to `offer`, and takes what it then holds.
using Serve = absl::FunctionRef<void(size_t i, absl::FunctionRef<void(Shortlist&)> offer)>;

// How a round's model was fitted.
struct Fit {
  uint32_t iterations = 0;
  double objective = 0;
};

// Each arm and replicate has its own, for the whole run, so it may keep state between rounds.
class Predictor {
 public:
  // The most users that Score() is given at once.
  static constexpr size_t kBatch = 32;

  virtual ~Predictor() = default;

  // Sees the graph after every step.
  virtual void Observe(const Graph& /*graph*/, const Change& /*change*/) {}

  // Called once at the start of each round. Fails if the options do not suit the graph.
  virtual absl::Status Prepare(const Graph& graph, const Request& request) = 0;

  // Says, once, that an account cannot be shown in the rest of this round. Lists refuse it anyway,
  // but a predictor that calls FillFrom() must leave it out of that.
  virtual void Withdraw(const Graph& /*graph*/, UserId /*account*/) {}

  // Serves some users of the audience, in order. Runs for many batches at once, and starts no
  // tasks.
  virtual void Score(const Graph& graph, Users users, Serve serve) const = 0;

  virtual std::optional<Fit> LastFit() const { return std::nullopt; }

  // Between steps, saves or restores what it carries from round to round. One that does not say so
  // has no checkpoints, and a resumed run starts its arm again.
  virtual void Keep(State& state) { state.Refuse(); }
};

// One that gains nothing from a batch.
class UserByUser : public Predictor {
 public:
  void Score(const Graph& graph, Users users, Serve serve) const final {
    for (size_t i = 0; i < users.size(); ++i) {
      serve(i, [&](Shortlist& list) { Offer(graph, list); });
    }
  }

 private:
  virtual void Offer(const Graph& graph, Shortlist& list) const = 0;
};

// One of some choices, or else a number in a range.
struct PredictorOption {
  std::string name;
  std::string help;
  std::string usual{};  // The default, if it has one.
  std::vector<std::string> choices{};
  double least = 0;
  double most = 0;
  bool whole = false;
  std::string replaces{};  // An option that cannot be set beside it.
};

// A value for each of a predictor's options that is in force.
struct Settings : std::map<std::string, std::string> {
  double Number(const std::string& name) const;
};

struct PredictorKind {
  std::string name;
  std::string help;
  std::vector<PredictorOption> options;
  std::function<std::unique_ptr<Predictor>(const Settings&)> make;
  bool symmetric = false;  // Whether u and v score alike for each other where all links are mutual.
  bool scores_all = true;  // Otherwise those whom it does not offer have no score, not one of 0.
  bool needs_text = false;
  bool needs_features = false;  // Whether it does poorly with those from the graph alone.
  bool fills_lists = false;     // Whether it has a candidate for nearly every place.
  // For a predictor that fits factors, whose number is its option `rank`: the least and the most
  // memory that it takes at its peak, for each user and factor.
  uint32_t bytes_a_factor = 0;
  uint32_t most_bytes_a_factor = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_PREDICTOR_H_
