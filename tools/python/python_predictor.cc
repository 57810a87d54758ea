#include "tools/python/python_predictor.h"

#include <pybind11/numpy.h>

#include <cmath>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "core/status.h"
#include "core/user_ids.h"
#include "sim/stop.h"

namespace linkloop {
namespace {

namespace py = pybind11;

template <typename Value>
using Array = py::array_t<Value, py::array::c_style | py::array::forcecast>;

// Any thread may let go of it.
std::shared_ptr<py::object> Shared(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* held) {
            const py::gil_scoped_acquire gil;
            delete held;
          }};
}

template <typename Value>
std::span<const Value> SpanOf(const Array<Value>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

// Scores for some users, as compressed rows. Without `columns` each row has all users.
struct Scores {
  std::span<const int64_t> ends;
  std::span<const int32_t> columns;
  std::span<const double> values;
};

// Asks Python for all scores when a round is prepared, since lists are made on other threads.
class PythonPredictor final : public UserByUser {
 public:
  PythonPredictor(std::shared_ptr<py::object> make, bool has_state)
      : make_(std::move(make)), has_state_(has_state) {}

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    entries_.clear();
    rows_.clear();
    sums_.resize(graph.users());
    const py::gil_scoped_acquire gil;
    try {
      return Ask(graph, request);
    } catch (const py::error_already_set& error) {
      return Invalid(error.type().attr("__name__").cast<std::string>(), ": ",
                     py::str(error.value()).cast<std::string>());
    }
  }

  void Keep(State& state) override {
    if (has_state_) state.Refuse();
  }

 private:
  struct Entry {
    UserId user;
    double score;
  };

  absl::Status Ask(const Graph& graph, const Request& request) {
    if (scorer_ == nullptr) scorer_ = Shared((*make_)());
    Array<int32_t> ends(py::ssize_t{graph.users()} + 1);
    Array<int32_t> targets(graph.links());
    int32_t* const first = targets.mutable_data();
    int32_t* next = first;
    int32_t* end = ends.mutable_data();
    *end++ = 0;
    for (UserId user = 0; user < graph.users(); ++user) {
      next = std::ranges::merge(graph.run(user, 0), graph.run(user, 1), next).out;
      *end++ = static_cast<int32_t>(next - first);
    }
    Array<int64_t> audience(std::ssize(request.audience));
    std::ranges::copy(request.audience, audience.mutable_data());
    py::list new_ids;
    for (; named_ < graph.users(); ++named_)
      new_ids.append(py::bytes((*request.ids)[named_].data(), (*request.ids)[named_].size()));

    Users rest = request.audience;
    for (const py::handle batch :
         (*scorer_)(ends, targets, audience, new_ids, request.rules.sampling.Bits(0))) {
      const auto [row_ends, columns, values] =
          batch.cast<std::tuple<Array<int64_t>, Array<int32_t>, Array<double>>>();
      const Scores scores = {SpanOf(row_ends), SpanOf(columns), SpanOf(values)};
      const py::gil_scoped_release release;
      for (size_t row = 0; row + 1 < scores.ends.size(); ++row)
        LINKLOOP_TRY(Take(graph, request, rest[row], scores, row));
      rest = rest.subspan(scores.ends.size() - 1);
      LINKLOOP_TRY(CheckStop());
    }
    return absl::OkStatus();
  }

  absl::Status Take(const Graph& graph, const Request& request, UserId user, const Scores& scores,
                    size_t row) {
    const size_t before = entries_.size();
    // A sparse matrix may hold an entry in several parts.
    for (int64_t i = scores.ends[row]; i < scores.ends[row + 1]; ++i) {
      const auto other =
          static_cast<UserId>(scores.columns.empty() ? i - scores.ends[row] : scores.columns[i]);
      if (other >= graph.users())
        return Invalid("a candidate is ", static_cast<int32_t>(other),
                       "; users are numbered from 0 to ", graph.users() - 1);
      if (scores.values[i] == 0) continue;
      if (sums_[other] == 0) entries_.push_back({other, 0});
      sums_[other] += scores.values[i];
    }
    thread_local Shortlist list;
    list.Open(graph, user, request.rules);
    bool sound = true;
    for (Entry& entry : std::span(entries_).subspan(before)) {
      entry.score = std::exchange(sums_[entry.user], 0);
      // Minus infinity is a usual way to mask a pair, and one that cannot be shown may have any
      // score.
      sound = sound && (entry.score < HUGE_VAL || !list.Admits(entry.user));
      if (!std::isfinite(entry.score)) entry.score = std::numeric_limits<float>::lowest();
      list.Offer(entry.user, entry.score);
    }
    if (!sound) return Invalid("a candidate's score is NaN or infinity; give 0 to leave them out");
    if (request.plain_lists && !list.takes_negative()) {
      entries_.resize(before);
      for (const Candidate& best : list.best()) entries_.push_back({best.user, best.score});
    }
    rows_[user] = {before, entries_.size()};
    return absl::OkStatus();
  }

  void Offer(const Graph& /*graph*/, Shortlist& list) const override {
    const auto [first, last] = rows_.at(list.user());
    const auto entries = std::span(entries_).first(last).subspan(first);
    if (!list.probing()) {
      for (const auto [user, score] : entries) list.OfferAny(user, score);
      return;
    }
    absl::flat_hash_map<UserId, double> scores(entries.size());
    for (const auto [user, score] : entries) scores[user] += score;
    list.Answer([&](UserId other) { return scores[other]; });
  }

  std::shared_ptr<py::object> make_;
  bool has_state_;
  std::shared_ptr<py::object> scorer_;
  UserId named_ = 0;  // The scorer has the ids of the users before this one.

  std::vector<double> sums_;  // By user, within a row.
  std::vector<Entry> entries_;
  absl::flat_hash_map<UserId, std::pair<size_t, size_t>> rows_;
};

}  // namespace

PredictorKind PythonKind(const std::string& name, py::function make, bool has_state) {
  return {.name = name,
          .help = "written in Python",
          .options = {},
          .make = [shared = Shared(std::move(make)), has_state](const Settings&) {
            return std::make_unique<PythonPredictor>(shared, has_state);
          }};
}

}  // namespace linkloop
