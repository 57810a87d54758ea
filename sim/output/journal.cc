#include "sim/output/journal.h"

#include <algorithm>
#include <numeric>

#include "core/status.h"

namespace linkloop {
namespace {

// Keeps a message far below protobuf's limit of 2 GB.
constexpr size_t kItemsAnEntry = 1 << 16;

void AddLink(Link link, proto::Entry::Links& links) {
  links.add_source(link.source);
  links.add_target(link.target);
}

// Each of these is false if the entry makes no sense.

bool Replay(const proto::Entry::Arrivals& arrivals, JournalState& state) {
  absl::string_view rest = arrivals.ids();
  for (const uint32_t length : arrivals.length()) {
    if (length > rest.size()) return false;
    state.ids.Append(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return true;
}

bool Replay(const proto::Entry::Links& links, bool made, uint32_t users, JournalState& state) {
  const int count = links.source_size();
  if (links.target_size() != count || (made && links.time_gap_size() != count)) return false;
  Time time = 0;
  for (int i = 0; i < count; ++i) {
    const Link link = {links.source(i), links.target(i)};
    if (link.source >= users || link.target >= users) return false;
    if (made && __builtin_add_overflow(time, links.time_gap(i), &time)) return false;
    if (made ? !state.links.emplace(link, time).second : state.links.erase(link) == 0) return false;
  }
  return true;
}

bool Replay(const proto::Entry::Moves& moves, JournalState& state) {
  if (moves.community_size() != moves.user_gap_size()) return false;
  UserId user = 0;
  for (int i = 0; i < moves.user_gap_size(); ++i) {
    user += moves.user_gap(i);
    if (user >= state.labels.size()) return false;
    state.labels[user] = moves.community(i);
  }
  return true;
}

bool Replay(const proto::Entry::Lists& lists, uint32_t users, JournalState& state) {
  const auto [fewest, most] =
      std::minmax({lists.user_size(), lists.rank_size(), lists.candidate_size(), lists.score_size(),
                   lists.accepted_size()});
  for (int i = 0; i < fewest; ++i) {
    if (lists.user(i) >= users || lists.candidate(i) >= users) return false;
    state.lists.push_back({.link = {lists.user(i), lists.candidate(i)},
                           .score = lists.score(i),
                           .rank = lists.rank(i),
                           .accepted = lists.accepted(i)});
  }
  return fewest == most;
}

}  // namespace

absl::StatusOr<JournalWriter> JournalWriter::Create(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageWriter file, MessageWriter::Create(path));
  return JournalWriter(std::move(file));
}

// `fill(entry, i, opens)` adds item i, which `opens` the entry if it is its first.
template <typename Fill>
void JournalWriter::AddEntries(size_t items, Fill fill) {
  for (size_t first = 0; first < items; first += kItemsAnEntry) {
    proto::Entry entry;
    entry.set_step(step_);
    const size_t last = std::min(items, first + kItemsAnEntry);
    for (size_t i = first; i < last; ++i) fill(entry, i, i == first);
    file_.Write(entry);
  }
}

void JournalWriter::AddArrivals(const UserIds& ids, UserId first, size_t count) {
  AddEntries(count, [&](proto::Entry& entry, size_t i, bool /*opens*/) {
    const absl::string_view id = ids[first + i];
    entry.mutable_arrivals()->mutable_ids()->append(id.data(), id.size());
    entry.mutable_arrivals()->add_length(id.size());
  });
}

void JournalWriter::AddLinks(std::span<const TimedLink> made, std::span<const Link> ended) {
  AddEntries(made.size(), [&](proto::Entry& entry, size_t i, bool opens) {
    AddLink(made[i].link, *entry.mutable_made());
    entry.mutable_made()->add_time_gap(made[i].time - (opens ? 0 : made[i - 1].time));
  });
  AddEntries(ended.size(), [&](proto::Entry& entry, size_t i, bool /*opens*/) {
    AddLink(ended[i], *entry.mutable_ended());
  });
}

void JournalWriter::AddMoves(Users moved, std::span<const Label> labels) {
  AddEntries(moved.size(), [&](proto::Entry& entry, size_t i, bool opens) {
    entry.mutable_moves()->add_user_gap(moved[i] - (opens ? 0 : moved[i - 1]));
    entry.mutable_moves()->add_community(labels[moved[i]]);
  });
}

void JournalWriter::AddLists(std::span<const Suggestion> suggestions) {
  AddEntries(suggestions.size(), [&](proto::Entry& entry, size_t i, bool /*opens*/) {
    proto::Entry::Lists& lists = *entry.mutable_lists();
    lists.add_user(suggestions[i].link.source);
    lists.add_rank(suggestions[i].rank);
    lists.add_candidate(suggestions[i].link.target);
    lists.add_score(suggestions[i].score);
    lists.add_accepted(suggestions[i].accepted);
  });
}

absl::Status JournalWriter::CloseStep() {
  AddEntries(1,
             [](proto::Entry& entry, size_t /*i*/, bool /*opens*/) { entry.set_complete(true); });
  ++step_;
  return file_.Flush();
}

absl::StatusOr<JournalState> ReplayJournal(const std::filesystem::path& path, uint32_t step,
                                           uint32_t users) {
  LINKLOOP_ASSIGN(MessageReader reader, MessageReader::Open(path));
  JournalState state;
  state.labels.resize(users);
  std::iota(state.labels.begin(), state.labels.end(), 0);
  proto::Entry entry;
  do {
    LINKLOOP_ASSIGN(const bool more, reader.Read(entry));
    const uint32_t known = users + state.ids.size();
    // Content that an entry lacks reads as empty.
    const bool sound = more && Replay(entry.arrivals(), state) &&
                       Replay(entry.made(), /*made=*/true, known, state) &&
                       Replay(entry.ended(), /*made=*/false, known, state) &&
                       Replay(entry.moves(), state) &&
                       (entry.step() != step || Replay(entry.lists(), known, state));
    if (!sound) return reader.Damaged();
  } while (entry.step() != step || !entry.complete());
  return state;
}

}  // namespace linkloop
