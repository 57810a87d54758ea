#include "sim/output/journal.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "core/draws.h"
#include "core/status.h"

namespace linkloop {
namespace {

// Keeps a message far below protobuf's limit of 2 GB.
constexpr size_t kItemsAnEntry = 1 << 16;

void AddLink(Link link, proto::Entry::Links& links) {
  links.add_source(link.source);
  links.add_target(link.target);
}

bool AddArrivals(const proto::Entry::Arrivals& arrivals, Population& population) {
  Groups& groups = population.groups;
  if (arrivals.group_size() != (groups.count > 0 ? arrivals.length_size() : 0)) return false;
  UserId user = population.ids.size();
  absl::string_view rest = arrivals.handles();
  if (arrivals.handle_length_size() > arrivals.length_size()) return false;
  for (const uint32_t length : arrivals.handle_length()) {
    if (length > rest.size()) return false;
    population.handles.Set(user++, rest.substr(0, length));
    rest.remove_prefix(length);
  }
  rest = arrivals.ids();
  for (const uint32_t length : arrivals.length()) {
    if (length > rest.size()) return false;
    population.ids.Append(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  groups.of.insert(groups.of.end(), arrivals.group().begin(), arrivals.group().end());
  return true;
}

bool HasSoundLinks(const proto::Entry& entry, uint32_t users) {
  const auto sound = [&](const proto::Entry::Links& links) {
    const auto exists = [&](UserId user) { return user < users; };
    return links.target_size() == links.source_size() && absl::c_all_of(links.source(), exists) &&
           absl::c_all_of(links.target(), exists);
  };
  return entry.made().time_gap_size() == entry.made().source_size() && sound(entry.made()) &&
         sound(entry.ended()) && sound(entry.dropped()) && sound(entry.restored());
}

std::filesystem::path JournalPath(const RunFolder& folder, std::optional<Unit> unit) {
  return unit ? folder.journal(unit->arm, unit->replicate) : folder.organic_journal();
}

// Whether an entry closes a step of some other run, unit or log.
bool IsForeign(const proto::Entry& entry, const proto::Header& header, std::optional<Unit> unit) {
  if (!entry.complete() || !header.has_run_id()) return false;
  const int64_t step = entry.step();
  return entry.owner() != JournalOwner(header.run_id(), unit) ||
         (step < header.events_hash_size() &&
          entry.events_hash() != header.events_hash(static_cast<int>(step)));
}

absl::Status ReadEntries(const RunFolder& folder, const proto::Header& header,
                         std::optional<Unit> unit, uint32_t step, TakeEntry take) {
  const std::filesystem::path path = JournalPath(folder, unit);
  LINKLOOP_ASSIGN(MessageReader reader, MessageReader::Open(path, header.format_version()));
  proto::Entry entry;
  do {
    LINKLOOP_ASSIGN(const bool more, reader.Read(entry));
    if (more && IsForeign(entry, header, unit)) {
      return Invalid(path.string(), " is from another run, arm or replicate; put back the right ",
                     "file, or run its scenario.txtpb again with --resume");
    }
    if (!more || !take(entry)) return reader.Damaged();
  } while (entry.step() != step || !entry.complete());
  return absl::OkStatus();
}

}  // namespace

uint64_t JournalOwner(uint64_t run_id, std::optional<Unit> unit) {
  return unit ? Draws(run_id).For(unit->arm).Bits(unit->replicate) : run_id;
}

// `fill(entry, i, opens)` adds item i, which `opens` the entry if it is its first.
template <typename Fill>
void JournalWriter::AddEntries(size_t items, Fill fill) {
  for (size_t first = 0; first < items; first += kItemsAnEntry) {
    proto::Entry entry;
    entry.set_step(step_);
    const size_t last = std::min(items, first + kItemsAnEntry);
    for (size_t i = first; i < last; ++i) fill(entry, i, i == first);
    WriteMessage(entry, file_);
  }
}

void JournalWriter::AddMade(std::span<const TimedLink> made, proto::Origin origin) {
  AddEntries(made.size(), [&](proto::Entry& entry, size_t i, bool opens) {
    if (opens && origin != proto::recommended) entry.mutable_made()->set_origin(origin);
    AddLink(made[i].link, *entry.mutable_made());
    entry.mutable_made()->add_time_gap(made[i].time - (opens ? 0 : made[i - 1].time));
  });
}

void JournalWriter::AddLinks(std::span<const Link> links, Part part) {
  AddEntries(links.size(), [&](proto::Entry& entry, size_t i, bool /*opens*/) {
    AddLink(links[i], *(entry.*part)());
  });
}

void JournalWriter::AddStep(const EventLog& log, const Step& step) {
  AddEntries(step.users - step.first_arrival, [&](proto::Entry& entry, size_t i, bool /*opens*/) {
    const auto user = static_cast<UserId>(step.first_arrival + i);
    proto::Entry::Arrivals& arrivals = *entry.mutable_arrivals();
    absl::StrAppend(arrivals.mutable_ids(), log.ids[user]);
    arrivals.add_length(log.ids[user].size());
    if (log.groups.count > 0) arrivals.add_group(log.groups.of[user]);
    if (!log.handles.any()) return;
    absl::StrAppend(arrivals.mutable_handles(), log.handles[user]);
    arrivals.add_handle_length(log.handles[user].size());
  });
  AddMade(step.made, {});
  AddLinks(step.lapsed, &proto::Entry::mutable_ended);
}

void JournalWriter::AddChanges(const LinkChanges& changes) {
  for (size_t origin = 0; origin < changes.made.size(); ++origin) {
    AddMade(changes.made[origin], static_cast<proto::Origin>(origin));
  }
  AddLinks(changes.ended, &proto::Entry::mutable_ended);
  AddLinks(changes.dropped, &proto::Entry::mutable_dropped);
  AddLinks(changes.restored, &proto::Entry::mutable_restored);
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

void JournalWriter::CloseStep(uint64_t events_hash) {
  AddEntries(1, [&](proto::Entry& entry, size_t /*i*/, bool /*opens*/) {
    entry.set_complete(true);
    entry.set_owner(owner_);
    entry.set_events_hash(events_hash);
  });
  ++step_;
}

absl::Status ReadOrganicJournal(const RunFolder& folder, uint32_t step, Population& population,
                                TakeEntry take) {
  return ReadEntries(folder, population.header, std::nullopt, step, [&](const proto::Entry& entry) {
    return AddArrivals(entry.arrivals(), population) &&
           HasSoundLinks(entry, population.ids.size()) && take(entry);
  });
}

absl::Status ReadArmJournal(const RunFolder& folder, Unit unit, uint32_t step,
                            const Population& population, TakeEntry take) {
  return ReadEntries(folder, population.header, unit, step, [&](const proto::Entry& entry) {
    return HasSoundLinks(entry, population.ids.size()) && take(entry);
  });
}

std::vector<uint64_t> EndsOfSteps(const RunFolder& folder, const proto::Header& header,
                                  std::optional<Unit> unit) {
  std::vector<uint64_t> ends;
  absl::StatusOr<MessageReader> reader = MessageReader::Open(JournalPath(folder, unit));
  for (proto::Entry entry; reader.ok() && reader->Read(entry).value_or(false) &&
                           entry.step() == ends.size() && !IsForeign(entry, header, unit);) {
    if (entry.complete()) ends.push_back(reader->end());
  }
  return ends;
}

}  // namespace linkloop
