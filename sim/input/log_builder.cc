#include "sim/input/log_builder.h"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

#include "core/draws.h"
#include "core/spelling.h"
#include "core/status.h"
#include "oneapi/tbb/parallel_sort.h"
#include "sim/input/columns.h"

namespace linkloop {
namespace {

constexpr size_t kMostWaiting = 64;
constexpr size_t kMostTypes = 1000;
constexpr size_t kMostEvents = kMaxUsers / 2;

// The first eight bytes of an id as a number that sorts as they do.
uint64_t SortPrefix(absl::string_view id) {
  uint64_t prefix = 0;
  for (size_t i = 0; i < 8; ++i) {
    prefix = prefix << 8 | (i < id.size() ? static_cast<unsigned char>(id[i]) : 0);
  }
  return prefix;
}

}  // namespace

absl::Status LogBuilder::Add(const RawEvent& event) {
  proto::InputSummary& summary = log_.summary;
  summary.set_rows(summary.rows() + 1);
  if (event.source.empty() || event.target.empty()) {
    summary.set_without_user(summary.without_user() + 1);
  } else if (event.time < from_ || event.time >= until_) {
    summary.set_out_of_range(summary.out_of_range() + 1);
  } else if (event.source == event.target) {
    summary.set_self_interactions(summary.self_interactions() + 1);
  } else {
    if (log_.events.size() == kMostEvents) {
      return Invalid("a log can have at most 500 million events; narrow it with --from or --until");
    }
    LINKLOOP_ASSIGN(const uint32_t type, TypeNumber(event.type));
    log_.events.push_back({event.time, {}, type, posts_ ? posts_->Add(event.text) : 0});
    earliest_ = std::min(earliest_, {event.time, event.line});
    latest_ = std::max(latest_, {event.time, event.line});
    waiting_.Append(event.source);
    waiting_.Append(event.target);
    if (waiting_.size() == kMostWaiting) NumberWaitingUsers();
  }
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> LogBuilder::TypeNumber(absl::string_view type) {
  if (const auto known = types_.find(type); known != types_.end()) return known->second;
  if (types_.size() == kMostTypes) {
    return Invalid(Quoted(type), " would be event type number ", kMostTypes + 1,
                   ", so this is hardly a column of types; leave it out of --columns");
  }
  const absl::string_view name = TwitterType(type).value_or(type);
  std::vector<std::string>& names = log_.types;
  const size_t number = std::find(names.begin(), names.end(), name) - names.begin();
  if (number == names.size()) names.emplace_back(name);
  return types_[type] = static_cast<uint32_t>(number);
}

void LogBuilder::NumberWaitingUsers() {
  std::array<Known, kMostWaiting> keys{};
  for (uint32_t i = 0; i < waiting_.size(); ++i) {
    const XXH128_hash_t hash = XXH3_128bits(waiting_[i].data(), waiting_[i].size());
    keys[i] = {hash.low64, static_cast<uint32_t>(hash.high64), 0};
    known_.prefetch(keys[i]);
  }
  Event* const events = log_.events.data() + (log_.events.size() - waiting_.size() / 2);
  for (uint32_t i = 0; i < waiting_.size(); ++i) {
    keys[i].user = log_.ids.size();
    const auto [known, is_new] = known_.insert(keys[i]);
    if (is_new) log_.ids.Append(waiting_[i]);
    Link& link = events[i / 2].link;
    (i % 2 == 0 ? link.source : link.target) = known->user;
  }
  waiting_.Clear();
}

void LogBuilder::SortEvents() {
  const UserIds& ids = log_.ids;
  std::vector<uint64_t> prefixes(ids.size());
  for (UserId user = 0; user < ids.size(); ++user) prefixes[user] = SortPrefix(ids[user]);
  const auto id_before = [&](UserId a, UserId b) {
    return prefixes[a] != prefixes[b] ? prefixes[a] < prefixes[b] : ids[a] < ids[b];
  };
  const auto text_before = [&](const Event& a, const Event& b) {
    if (a.link.source != b.link.source) return id_before(a.link.source, b.link.source);
    if (a.link.target != b.link.target) return id_before(a.link.target, b.link.target);
    return log_.types[a.type] < log_.types[b.type];
  };
  std::vector<Event>& events = log_.events;
  const auto earlier = [](const Event& a, const Event& b) { return a.time < b.time; };
  if (!std::is_sorted(events.begin(), events.end(), earlier)) tbb::parallel_sort(events, earlier);
  for (auto first = events.begin(); first != events.end();) {
    const auto last =
        std::find_if(first, events.end(), [&](const Event& e) { return e.time != first->time; });
    std::sort(first, last, text_before);
    first = last;
  }
}

// A missing time saved as 0 would put decades of empty steps before the real log.
absl::Status LogBuilder::CheckForStrayTimes() const {
  const std::vector<Event>& events = log_.events;
  const Duration span = events.back().time - events.front().time;
  for (size_t i = 1; i < events.size(); ++i) {
    const Duration gap = events[i].time - events[i - 1].time;
    if (gap < 10 * kYear || gap < span - gap) continue;
    const bool early = 2 * i <= events.size();
    if (early ? from_ > kEarliest : until_ <= kLatest) continue;
    const auto [time, line] = early ? earliest_ : latest_;
    return Invalid("line ", line, " (", FormatTime(time), ") lies ", gap / kYear, " years ",
                   early ? "before" : "after", " the bulk of the events; mend it, or set the ",
                   "time range with ", early ? "--from" : "--until");
  }
  return absl::OkStatus();
}

void LogBuilder::RenumberUsers() {
  constexpr UserId kUnseen = std::numeric_limits<UserId>::max();
  const UserIds as_read = std::exchange(log_.ids, {});
  std::vector<UserId> number(as_read.size(), kUnseen);
  log_.hashes.reserve(as_read.size());
  for (Event& event : log_.events) {
    for (UserId* const user : {&event.link.source, &event.link.target}) {
      if (number[*user] == kUnseen) {
        number[*user] = log_.ids.size();
        log_.ids.Append(as_read[*user]);
        log_.hashes.push_back(HashText(as_read[*user]));
      }
      *user = number[*user];
    }
  }
}

absl::StatusOr<EventLog> LogBuilder::Finish() && {
  NumberWaitingUsers();
  known_ = {};
  proto::InputSummary& summary = log_.summary;
  if (log_.events.empty()) {
    return Invalid("no events are left of its ", summary.rows(),
                   " rows: ", summary.self_interactions(), " are self-interactions, ",
                   summary.without_user(), " lack a user and ", summary.out_of_range(),
                   " are outside --from and --until");
  }
  SortEvents();
  LINKLOOP_TRY(CheckForStrayTimes());
  RenumberUsers();
  if (posts_) log_.posts = posts_->Finish();
  summary.set_events(log_.events.size());
  summary.set_users(log_.ids.size());
  summary.set_first_time(log_.events.front().time);
  summary.set_last_time(log_.events.back().time);
  return std::move(log_);
}

}  // namespace linkloop
