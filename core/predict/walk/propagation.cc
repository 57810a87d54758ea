#include "core/predict/walk/propagation.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/predict/walk/audit.h"
#include "core/predict/walk/walk_lists.h"
#include "core/status.h"

namespace linkloop {
namespace {

// Rows are the more accurate, and up to this size they cost too little to be worth an audit.
constexpr size_t kMostStatesInRows = 10'000;

// For the few users whose walks reach so little that rows cannot fill their list.
constexpr double kTightTolerance = 1e-9;

// Beyond this, a probed pair whose score is too small for rows gets 0.
constexpr uint32_t kMostLinksPushedInFull = 50'000;

// Pushes may get this share of an audit wrong, after their tolerance is halved at most so often.
// They are audited again when the number of links has changed by this share.
constexpr double kMostWrong = 0.02;
constexpr int kMostHalvings = 8;
constexpr int kPushesFailed = kMostHalvings + 1;
constexpr double kChangeBetweenAudits = 0.25;

class Propagation final : public Predictor {
 public:
  Propagation(WalkRule rule, std::string remedy, const Settings& settings)
      : rule_(std::move(rule)),
        remedy_(std::move(remedy)),
        method_(settings.at("method")),
        tolerance_(settings.Number("tolerance")) {}

  absl::Status Prepare(const Graph& graph, const Request& request) override {
    rows_.reset();
    push_.reset();
    LINKLOOP_ASSIGN(Walk walk, rule_(graph, spectrum_));
    const WalkGraph& states = lists_.emplace(graph, std::move(walk), request.rules.ties).states();
    const absl::StatusOr<std::vector<double>> yield = states.SumsFrom(states.worth, 0.02);
    if (!yield.ok()) return Invalid(yield.status().message(), "; ", remedy_);
    LINKLOOP_TRY(lists_->SumJumps(tolerance_));

    const bool small = states.states() - states.backward_states <= kMostStatesInRows;
    const bool by_rows = request.far_pairs || method_ == "rows" || (method_ == "auto" && small);
    if (std::ranges::all_of(*yield, WalkRows::Holds)) {
      if (!by_rows && PreparePushes(graph, *yield, request)) return absl::OkStatus();
      rows_.emplace(lists_->MakeRows(tolerance_ / 4, request.far_pairs));
    }
    push_.emplace(graph, states, *yield, request, std::min(tolerance_, kTightTolerance),
                  /*shares_hubs=*/false);
    return absl::OkStatus();
  }

  void Score(const Graph& graph, Users users, Serve serve) const override {
    thread_local WalkRows::Scores scores;
    std::vector<WalkRows::Source> sources;
    for (size_t i = 0; i < users.size(); ++i) {
      const size_t lane = i % kRowLanes;
      if (rows_ && lane == 0) {
        sources = lists_->SourcesFor(users.subspan(i, std::min(kRowLanes, users.size() - i)));
        rows_->Spread(sources, scores);
      }
      serve(i, [&](Shortlist& list) {
        const bool precise =
            !list.probing() || !scores.any_lost || graph.links() > kMostLinksPushedInFull;
        if (rows_ && precise && lists_->OfferFromRows(*rows_, sources[lane], scores, lane, list))
          return;
        lists_->OfferFromPushes(*push_, list);
      });
    }
  }

  void Keep(State& state) override {
    spectrum_.Keep(state);
    state.Keep("audited_links", audited_links_);
    state.Keep("halvings", halvings_);
  }

 private:
  // False if they cannot be made accurate enough, or would then cost more than rows.
  bool PreparePushes(const Graph& graph, const std::vector<double>& yield, const Request& request) {
    std::optional<PushAudit> audit;
    if (std::abs(graph.links() - audited_links_) > kChangeBetweenAudits * audited_links_) {
      audit.emplace(*lists_, request.rules);
      audited_links_ = graph.links();
      halvings_ = 0;
    }
    for (; halvings_ <= kMostHalvings; ++halvings_) {
      push_.emplace(graph, lists_->states(), yield, request, std::ldexp(tolerance_, -halvings_),
                    /*shares_hubs=*/true);
      if (!audit) return true;
      const auto [wrong, cost] = audit->Judge(*push_);
      if (cost > 1 && method_ == "auto") break;
      if (wrong <= kMostWrong) return true;
    }
    halvings_ = kPushesFailed;
    return false;
  }

  WalkRule rule_;
  std::string remedy_;
  std::string method_;
  double tolerance_;
  SpectralRadius spectrum_;
  double audited_links_ = 0;
  int halvings_ = 0;

  // Of the round.
  std::optional<WalkLists> lists_;
  std::optional<WalkRows> rows_;
  std::optional<WalkPush> push_;
};

}  // namespace

PredictorKind WalkKind(std::string name, std::string help, std::vector<PredictorOption> options,
                       bool symmetric, const std::string& remedy,
                       const std::function<WalkRule(const Settings&)>& rule_for) {
  options.push_back({.name = "tolerance",
                     .help = "how much of the sum over walks may be left out",
                     .usual = "0.004",
                     .least = 1e-12,
                     .most = 0.1});
  options.push_back({.name = "method",
                     .help = "rows suit a small or dense graph, and push a large one",
                     .usual = "auto",
                     .choices = {"auto", "rows", "push"}});
  return {.name = std::move(name),
          .help = std::move(help),
          .options = std::move(options),
          .make =
              [=](const Settings& settings) {
                return std::make_unique<Propagation>(rule_for(settings), remedy, settings);
              },
          .symmetric = symmetric};
}

}  // namespace linkloop
