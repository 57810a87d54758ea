#include "sim/engine/behaviour.h"

#include <algorithm>

#include "sim/engine/shuffle.h"

namespace linkloop {

void Behaviour::Accept(Round& round) {
  std::vector<Link> accepted;
  for (const Suggestion& suggestion : round.suggestions) {
    if (suggestion.accepted) accepted.push_back(suggestion.link);
  }
  if (options_.placebo() == proto::Arm::shuffled) {
    ShuffleTargets(graph_, chance_.For(Purpose::kShuffling, step_), accepted);
  }
  std::vector<Link> returned;
  auto next = accepted.begin();
  for (Suggestion& suggestion : round.suggestions) {
    if (!suggestion.accepted) continue;
    const auto [source, target] = *next++;
    suggestion.accepted = Make({source, target}, proto::recommended);
    if (suggestion.accepted && options_.reciprocate() > 0 &&
        DrawsOf(Purpose::kReciprocation, source).Uniform(suggestion.rank) <
            options_.reciprocate()) {
      returned.push_back({target, source});
    }
  }
  for (const Link link : returned) Make(link, proto::reciprocated);
}

void Behaviour::LinkOnward(Users active) {
  if (options_.onward() == 0) return;
  for (const UserId user : active) {
    const Draws draws = DrawsOf(Purpose::kOnward, user);
    if (draws.Uniform(0) >= options_.onward() || graph_.out(user).empty()) continue;
    const UserId contact = Pick(graph_.out(user), draws.For(1));
    if (graph_.out(contact).empty()) continue;
    const UserId target = Pick(graph_.out(contact), draws.For(2));
    const bool linked =
        (graph_.relation(user, target) & kLinksTo) != 0 || links_.OriginOf({user, target});
    if (target == user || linked) continue;
    const bool mediated =
        links_.WasRecommended({user, contact}) || links_.WasRecommended({contact, target});
    links_.Make({user, target}, mediated ? proto::mediated : proto::onward, start_);
  }
}

// Among a few, the least draw wins, so that arms whose links differ a little mostly pick alike.
UserId Behaviour::Pick(Users contacts, Draws draws) const {
  constexpr size_t kFew = 256;
  if (contacts.size() > kFew) return contacts[draws.Below(contacts.size(), 0)];
  return *std::ranges::min_element(contacts, {},
                                   [&](UserId one) { return draws.Bits(graph_.hash(one)); });
}

// For a link that the last step did not leave.
bool Behaviour::Make(Link link, proto::Origin origin) {
  if (links_.OriginOf(link) || !MakeRoom(link.source)) return false;
  links_.Make(link, origin, start_);
  return true;
}

bool Behaviour::MakeRoom(UserId user) {
  if (options_.rewire() == 0) return true;
  const Draws draws = DrawsOf(Purpose::kRewiring, user);
  Rewiring& rewiring = rewirings_[user];
  if (draws.Uniform(++rewiring.new_links) >= options_.rewire()) return true;
  if (!rewiring.old_links) {
    rewiring.old_links.emplace();
    for (const UserId contact : graph_.out(user)) {
      rewiring.old_links->emplace_back(draws.For(0).Bits(graph_.hash(contact)), contact);
    }
    std::ranges::make_heap(*rewiring.old_links);
  }
  auto& old_links = *rewiring.old_links;
  if (old_links.empty()) return false;
  std::ranges::pop_heap(old_links);
  links_.Drop({user, old_links.back().second});
  old_links.pop_back();
  return true;
}

double ExpectedChanges(const proto::Arm& options, double users, double active) {
  const double audience =
      (options.audience() == proto::Arm::all ? users : active) * options.treated();
  const double accepted =
      Acceptance(options, BudgetOf(options, audience, /*rounding=*/0.5)).Expected(audience);
  return accepted * (1 + options.reciprocate()) * (1 + options.rewire()) +
         active * options.onward();
}

}  // namespace linkloop
