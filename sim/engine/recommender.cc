#include "sim/engine/recommender.h"

#include <algorithm>

#include "core/rerank/rerank.h"
#include "core/status.h"

namespace linkloop {

// Makes the lists of one round.
class Recommender::ListMaker {
 public:
  ListMaker(Recommender& owner, uint32_t step)
      : owner_(owner),
        graph_(owner.network_.graph()),
        policy_(owner.schedule_.At(step)),
        source_(owner.SourceOf(policy_)),
        strengths_(policy_.strengths()),
        step_(step),
        rules_{.length = policy_.options.top_k() *
                         (strengths_.any() ? policy_.options.rerank_depth() : 1),
               .ties = {owner.chance_.For(Purpose::kTies, step), {}},
               .sampling = owner.chance_.For(Purpose::kSampling, step)} {
    if (!policy_.options.has_exposure_cap() && policy_.barred.empty()) return;
    owner_.withdrawn_.resize(graph_.users());
    rules_.withdrawn = &owner_.withdrawn_;
  }
  ListMaker(const ListMaker&) = delete;
  ListMaker& operator=(const ListMaker&) = delete;

  ~ListMaker() {
    for (const UserId account : withdrawals_) owner_.withdrawn_[account] = false;
  }

  absl::Status Prepare(Users audience, const TextProfiles& text) {
    const bool plain =
        rules_.withdrawn == nullptr && owner_.declined_.empty() && source_.seen == &owner_.network_;
    LINKLOOP_TRY(
        source_.predictor->Prepare(source_.seen->graph(), {.audience = audience,
                                                           .rules = rules_,
                                                           .text = &text,
                                                           .features = &owner_.log_.features,
                                                           .ids = &owner_.log_.ids,
                                                           .plain_lists = plain}));
    for (const UserId account : policy_.barred) {
      if (account < graph_.users()) Withdraw(account);
    }
    return absl::OkStatus();
  }

  // Whatever the predictor sees, who is a candidate depends on the arm's own links.
  void Make(Users batch, TakeList take) const {
    const auto serve = [&](size_t i, absl::FunctionRef<void(Shortlist&)> offer) {
      thread_local Shortlist list;
      const UserId user = batch[i];
      list.Open(graph_, user, rules_);
      if (user < owner_.declined_.size()) {
        std::vector<Declined>& declined = owner_.declined_[user];
        std::erase_if(declined, [&](Declined one) { return one.last_step < step_; });
        for (const Declined one : declined) list.Bar(one.account);
      }
      offer(list);
      take(i, strengths_.any() ? Rerank(list) : list.best());
    };
    source_.predictor->Score(source_.seen->graph(), batch, serve);
  }

  // Serves the users one by one in a random order. An account that reaches the cap is withdrawn, so
  // later users get their next best.
  std::vector<std::vector<Candidate>> MakeUnderCap(Users audience) {
    const Draws draws = owner_.chance_.For(Purpose::kServingOrder, step_);
    std::vector<std::pair<uint64_t, size_t>> order(audience.size());
    for (size_t i = 0; i < audience.size(); ++i)
      order[i] = {draws.Bits(graph_.hash(audience[i])), i};
    std::ranges::sort(order);
    std::vector<uint32_t>& exposures = owner_.exposures_;
    exposures.resize(graph_.users());
    std::vector<std::vector<Candidate>> lists(audience.size());
    for (size_t first = 0; first < order.size(); first += Predictor::kBatch) {
      std::vector<UserId> batch(std::min(Predictor::kBatch, order.size() - first));
      for (size_t i = 0; i < batch.size(); ++i) batch[i] = audience[order[first + i].second];
      Make(batch, [&](size_t i, std::span<const Candidate> list) {
        lists[order[first + i].second].assign(list.begin(), list.end());
        for (const Candidate& entry : list) {
          if (++exposures[entry.user] == policy_.options.exposure_cap()) Withdraw(entry.user);
        }
      });
    }
    for (const std::vector<Candidate>& list : lists) {
      for (const Candidate& entry : list) exposures[entry.user] = 0;
    }
    return lists;
  }

 private:
  std::span<const Candidate> Rerank(const Shortlist& list) const {
    thread_local Reranker reranker;
    std::span<const Label> labels;
    if (source_.communities != nullptr) labels = source_.communities->labels();
    return reranker.Rerank(strengths_, source_.seen->graph(), labels, list.user(), list.best(),
                           policy_.options.top_k());
  }

  void Withdraw(UserId account) {
    owner_.withdrawn_[account] = true;
    withdrawals_.push_back(account);
    source_.predictor->Withdraw(source_.seen->graph(), account);
  }

  Recommender& owner_;
  const Graph& graph_;
  const Policy& policy_;
  Source& source_;
  RerankStrengths strengths_;
  uint32_t step_;
  ListRules rules_;
  std::vector<UserId> withdrawals_;
};

Recommender::Recommender(const Plan& plan, const Schedule& schedule, const Network& network,
                         const EventLog& log, Chance chance)
    : plan_(plan), schedule_(schedule), network_(network), log_(log), chance_(chance) {
  for (const Policy& policy : schedule.policies) {
    if (!policy.predictor) continue;
    Source& source = SourceOf(policy);
    if (!source.predictor) source.predictor = policy.predictor->Make();
    if (policy.options.placebo() != proto::Arm::no_feedback) {
      source.seen = &network;
      source.communities = &network.communities();
      continue;
    }
    source.seen = organic_ ? &*organic_ : &organic_.emplace();
    if (!policy.strengths().needs_communities()) continue;
    if (!organic_communities_) organic_->Add(organic_communities_.emplace(chance));
    source.communities = &*organic_communities_;
  }
}

Recommender::Source& Recommender::SourceOf(const Policy& policy) {
  return sources_[{policy.options.predictor(),
                   policy.options.placebo() == proto::Arm::no_feedback}];
}

absl::StatusOr<Round> Recommender::Recommend(uint32_t step, Users audience,
                                             const TextProfiles& text) {
  const proto::Arm& options = schedule_.At(step).options;
  // The dose is rounded at random, so that small audiences get it on average.
  const std::optional<uint64_t> budget = BudgetOf(options, static_cast<double>(audience.size()),
                                                  chance_.For(Purpose::kDose).Uniform(step));
  if (audience.empty()) return Round{.budget = budget};
  ListMaker maker(*this, step);
  LINKLOOP_TRY(maker.Prepare(audience, text));
  std::vector<std::vector<Candidate>> capped;
  if (options.has_exposure_cap()) capped = maker.MakeUnderCap(audience);
  const auto lists_of = [&](size_t first, Users batch, TakeList take) {
    if (capped.empty()) return maker.Make(batch, take);
    for (size_t i = 0; i < batch.size(); ++i) take(i, capped[first + i]);
  };
  Round round = HoldRound({network_.graph(), log_.groups, network_.communities().labels()},
                          audience, lists_of, Acceptance(options, budget),
                          chance_.For(Purpose::kAcceptance, step), plan_.scenario.keep_lists());
  round.budget = budget;
  round.fit = SourceOf(schedule_.At(step)).predictor->LastFit();
  return round;
}

void Recommender::NoteDeclined(uint32_t step, const Round& round) {
  const Duration cooldown = schedule_.At(step).cooldown;
  if (cooldown == 0) return;
  const auto last_step =
      static_cast<uint32_t>(std::min<int64_t>(step + cooldown / plan_.clock.step, UINT32_MAX));
  declined_.resize(network_.graph().users());
  auto suggestion = round.suggestions.begin();
  for (const Link link : round.shown) {
    const bool listed = suggestion != round.suggestions.end() && suggestion->link == link;
    if (!listed || !(suggestion++)->accepted)
      declined_[link.source].push_back({link.target, last_step});
  }
}

void Recommender::Observe(const Step& step) {
  if (organic_) organic_->Apply(step.OrganicBatch(log_));
  for (auto& [key, source] : sources_) {
    source.predictor->Observe(source.seen->graph(), source.seen->last_change());
  }
}

void Recommender::Keep(State& state) {
  if (organic_) organic_->Keep(state, log_.hashes);
  for (auto& [key, source] : sources_) source.predictor->Keep(state);
  std::vector<uint32_t> counts;
  std::vector<Declined> all;
  counts.reserve(declined_.size());
  for (const std::vector<Declined>& declined : declined_) {
    counts.push_back(declined.size());
    all.insert(all.end(), declined.begin(), declined.end());
  }
  state.Keep("declined_counts", counts);
  state.Keep("declined", all);
  auto next = all.begin();
  for (size_t user = 0; state.restoring() && user < counts.size(); next += counts[user++])
    declined_.emplace_back(next, next + counts[user]);
}

}  // namespace linkloop
