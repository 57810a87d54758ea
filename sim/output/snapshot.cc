#include "sim/output/snapshot.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "core/status.h"

namespace linkloop {
namespace {

struct Making {
  Time time;
  proto::Origin origin;
};
using LinkTable = absl::flat_hash_map<Link, Making>;

// Each of these is false if the entry makes no sense.

bool Follow(const proto::Entry::Links& come, const proto::Entry::Links& gone, LinkTable& links) {
  Time time = 0;
  for (int i = 0; i < come.source_size(); ++i) {
    if (i < come.time_gap_size() && __builtin_add_overflow(time, come.time_gap(i), &time))
      return false;
    if (!links.try_emplace({come.source(i), come.target(i)}, Making{time, come.origin()}).second)
      return false;
  }
  for (int i = 0; i < gone.source_size(); ++i) {
    if (links.erase({gone.source(i), gone.target(i)}) == 0) return false;
  }
  return true;
}

bool Follow(const proto::Entry::Moves& moves, std::vector<Label>& labels) {
  if (moves.community_size() != moves.user_gap_size()) return false;
  UserId user = 0;
  for (int i = 0; i < moves.user_gap_size(); ++i) {
    user += moves.user_gap(i);
    if (user >= labels.size()) return false;
    labels[user] = moves.community(i);
  }
  return true;
}

bool Follow(const proto::Entry::Lists& lists, uint32_t users, std::vector<Suggestion>& entries) {
  const auto [fewest, most] =
      std::minmax({lists.user_size(), lists.rank_size(), lists.candidate_size(), lists.score_size(),
                   lists.accepted_size()});
  for (int i = 0; i < fewest; ++i) {
    if (lists.user(i) >= users || lists.candidate(i) >= users) return false;
    entries.push_back({.link = {lists.user(i), lists.candidate(i)},
                       .score = lists.score(i),
                       .rank = lists.rank(i),
                       .accepted = lists.accepted(i)});
  }
  return fewest == most;
}

}  // namespace

absl::StatusOr<Snapshot> ReadSnapshot(const RunFolder& folder, const proto::Header& header,
                                      uint32_t arm, uint32_t replicate, uint32_t step) {
  Snapshot snapshot = {Population(header), {}, {}, {}};
  LinkTable organic;
  LINKLOOP_TRY(ReadOrganicJournal(
      folder, step, snapshot.population,
      [&](const proto::Entry& entry) { return Follow(entry.made(), entry.ended(), organic); }));
  const uint32_t users = snapshot.population.ids.size();
  snapshot.labels.resize(users);
  std::iota(snapshot.labels.begin(), snapshot.labels.end(), 0);
  LinkTable modelled;
  LinkTable dropped;
  LINKLOOP_TRY(ReadArmJournal(
      folder, {arm, replicate}, step, snapshot.population, [&](const proto::Entry& entry) {
        return Follow(entry.made(), entry.ended(), modelled) &&
               Follow(entry.dropped(), entry.restored(), dropped) &&
               Follow(entry.moves(), snapshot.labels) &&
               (entry.step() != step || Follow(entry.lists(), users, snapshot.lists));
      }));

  for (const auto& [link, making] : organic) {
    if (!dropped.contains(link)) snapshot.links.push_back({making.time, link, "organic"});
  }
  for (const auto& [link, making] : modelled) {
    snapshot.links.push_back({making.time, link, proto::Origin_Name(making.origin)});
  }
  std::ranges::sort(snapshot.links, {},
                    [](const Snapshot::Edge& edge) { return std::tie(edge.time, edge.link); });
  return snapshot;
}

}  // namespace linkloop
