#include "sim/input/user_numbers.h"

#include <algorithm>
#include <array>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/draws.h"
#include "core/spelling.h"
#include "core/status.h"
#include "oneapi/tbb/parallel_sort.h"

namespace linkloop {
namespace {

constexpr size_t kMostWaiting = 64;
constexpr UserId kUnseen = std::numeric_limits<UserId>::max();

uint64_t SortPrefix(absl::string_view id) {
  uint64_t prefix = 0;
  for (size_t i = 0; i < 8; ++i) {
    prefix = prefix << 8 | (i < id.size() ? static_cast<unsigned char>(id[i]) : 0);
  }
  return prefix;
}

}  // namespace

absl::StatusOr<IdKind> IdKindNamed(absl::string_view name) {
  if (name.empty()) return IdKind::kUnsaid;
  if (name == "handles") return IdKind::kHandles;
  if (name == "exact") return IdKind::kExact;
  return UnknownName("kind of ids", name, {"handles", "exact"});
}

std::string Folded(absl::string_view handle) {
  return absl::AsciiStrToLower(handle.size() > 1 ? absl::StripPrefix(handle, "@") : handle);
}

void UserNumbers::Add(absl::string_view source, absl::string_view target,
                      std::vector<Event>& events) {
  for (const absl::string_view id : {source, target}) {
    if (kind_ == IdKind::kHandles) {
      waiting_.Append(Folded(id));
    } else {
      waiting_.Append(id);
    }
  }
  if (waiting_.size() == kMostWaiting) NumberWaiting(events);
}

void UserNumbers::NumberWaiting(std::vector<Event>& events) {
  std::array<Known, kMostWaiting> keys{};
  for (uint32_t i = 0; i < waiting_.size(); ++i) {
    const XXH128_hash_t hash = XXH3_128bits(waiting_[i].data(), waiting_[i].size());
    keys[i] = {hash.low64, static_cast<uint32_t>(hash.high64), 0};
    known_.prefetch(keys[i]);
  }
  Event* const last = events.data() + (events.size() - waiting_.size() / 2);
  for (uint32_t i = 0; i < waiting_.size(); ++i) {
    keys[i].user = ids_.size();
    const auto [known, is_new] = known_.insert(keys[i]);
    if (is_new) ids_.Append(waiting_[i]);
    Link& link = last[i / 2].link;
    (i % 2 == 0 ? link.source : link.target) = known->user;
  }
  waiting_.Clear();
}

// For the users who have no prefix yet. Those of tweets are numbers, or handles that are folded.
absl::Status UserNumbers::CheckSpellings() {
  if (kind_ != IdKind::kUnsaid || handle_of_) return absl::OkStatus();
  for (auto user = static_cast<UserId>(prefixes_.size()); user < ids_.size(); ++user) {
    if (std::ranges::none_of(ids_[user], [](char c) { return c >= 'A'; })) continue;
    const auto [other, is_new] = spellings_.try_emplace(HashText(Folded(ids_[user])), user);
    if (is_new) continue;
    return Invalid(
        "the ids ", Quoted(ids_[other->second]), " and ", Quoted(ids_[user]),
        " both occur; give --ids handles if they are one user, or --ids exact if they are two");
  }
  return absl::OkStatus();
}

absl::Status UserNumbers::Sort(std::vector<Event>& events, const std::vector<std::string>& types,
                               bool ended) {
  NumberWaiting(events);
  if (ended) known_ = decltype(known_)();
  LINKLOOP_TRY(CheckSpellings());
  while (prefixes_.size() < ids_.size()) prefixes_.push_back(SortPrefix(ids_[prefixes_.size()]));
  const auto id_before = [&](UserId a, UserId b) {
    return prefixes_[a] != prefixes_[b] ? prefixes_[a] < prefixes_[b] : ids_[a] < ids_[b];
  };
  const auto text_before = [&](const Event& a, const Event& b) {
    if (a.link.source != b.link.source) return id_before(a.link.source, b.link.source);
    if (a.link.target != b.link.target) return id_before(a.link.target, b.link.target);
    return types[a.type] < types[b.type];
  };
  const auto earlier = [](const Event& a, const Event& b) { return a.time < b.time; };
  if (!std::is_sorted(events.begin(), events.end(), earlier)) tbb::parallel_sort(events, earlier);
  for (auto first = events.begin(); first != events.end();) {
    const auto last =
        std::find_if(first, events.end(), [&](const Event& e) { return e.time != first->time; });
    if (last - first > 1) std::sort(first, last, text_before);
    first = last;
  }
  return absl::OkStatus();
}

void UserNumbers::Renumber(EventLog& log) {
  lasting_.resize(ids_.size(), kUnseen);
  if (log.hashes.empty()) log.hashes.reserve(ids_.size());
  for (Event& event : log.events) {
    for (UserId* const user : {&event.link.source, &event.link.target}) {
      if (lasting_[*user] == kUnseen) {
        lasting_[*user] = log.ids.size();
        log.AddUser(ids_[*user], handle_of_ ? handle_of_(ids_[*user]) : "");
      }
      *user = lasting_[*user];
    }
  }
}

}  // namespace linkloop
