#include "sim/input/log_builder.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/faults.h"
#include "sim/input/outliers.h"
#include "sim/places.h"

namespace linkloop {
namespace {

constexpr size_t kMostTypes = 1000;
constexpr size_t kMostEvents = kMaxUsers / 2;
constexpr Duration kLongestSilence = 10 * kYear;

// Beyond this many events in the open step of a stream, those past the tolerance are passed on.
constexpr size_t kMostPending = 1 << 18;

std::string UsualName(absl::string_view type) {
  return std::string(TwitterType(type).value_or(type));
}

}  // namespace

absl::StatusOr<LogBuilder> LogBuilder::For(const proto::Input& input, Time from, Time until,
                                           std::optional<Posts> posts, EventLog& log) {
  log = {};
  LogBuilder builder(from, until, std::move(posts), log);
  builder.skips_bad_rows_ = input.skip_bad_rows();
  for (const absl::string_view type : absl::StrSplit(input.types(), ',', absl::SkipWhitespace())) {
    builder.wanted_types_.push_back(UsualName(absl::StripAsciiWhitespace(type)));
  }
  const absl::StatusOr<IdKind> ids = IdKindNamed(input.ids());
  LINKLOOP_TRY(At(linkloop::PlaceOf(input, "ids"), ids.status()));
  builder.users_ = UserNumbers(*ids);
  log.folds_ids = *ids == IdKind::kHandles;
  return builder;
}

void LogBuilder::Follow(Following following) {
  summary().set_tolerance(following.tolerance);
  following_ = std::move(following);
  most_pending_ = kMostPending;
}

void LogBuilder::OpenFile(const std::string& name) {
  files_.push_back(name);
  summary().set_files(files_.size());
}

void LogBuilder::Describe(const std::string& layout) {
  constexpr size_t kMostLayouts = 4;
  if (layouts_.size() > kMostLayouts || std::ranges::count(layouts_, layout) > 0) return;
  layouts_.push_back(layouts_.size() < kMostLayouts ? layout : "others");
  summary().set_layout(absl::StrJoin(layouts_, " | "));
}

void LogBuilder::SetHandles(std::function<absl::string_view(absl::string_view)> handle_of) {
  users_.SetHandles(std::move(handle_of));
  log_->folds_ids = true;
}

std::string LogBuilder::Where(uint64_t place) const {
  const uint64_t line = place & ((uint64_t{1} << kLineBits) - 1);
  return absl::StrCat(files_[(place >> kLineBits) - 1],
                      line > 0 ? absl::StrCat(", line ", line) : "");
}

absl::Status LogBuilder::Reject(uint64_t place, const absl::Status& status) {
  proto::InputSummary& counts = summary();
  if (IsCutShort(status)) {
    if (counts.cut_lines() == 0) counts.set_first_cut_line(Where(place));
    counts.set_cut_lines(counts.cut_lines() + 1);
    return absl::OkStatus();
  }
  if (!IsBadRow(status)) return AtRow(Where(place) + ": ", status);
  const std::string fault = absl::StrCat(Where(place), ": ", status.message());
  if (!skips_bad_rows_) return Invalid(fault, " (--skip-bad-rows skips and counts such rows)");
  if (counts.bad_rows() == 0) counts.set_first_bad_row(fault);
  counts.set_bad_rows(counts.bad_rows() + 1);
  return absl::OkStatus();
}

absl::Status LogBuilder::Add(const RawEvent& event) {
  proto::InputSummary& counts = summary();
  if (event.source.empty() || event.target.empty()) {
    counts.set_without_user(counts.without_user() + 1);
  } else if (event.time < from_ || event.time >= until_) {
    counts.set_out_of_range(counts.out_of_range() + 1);
  } else if (users_.Same(event.source, event.target)) {
    counts.set_self_interactions(counts.self_interactions() + 1);
  } else {
    Spelling& recent = RecentLike(event.type);
    if (!recent.type || !std::ranges::equal(event.type, recent.text, std::equal_to())) {
      LINKLOOP_ASSIGN(recent.type, TypeOf(event.type));
      recent.text = std::string(event.type);
    }
    return Take(event, *recent.type);
  }
  counts.set_rows(counts.rows() + 1);
  return absl::OkStatus();
}

LogBuilder::Spelling& LogBuilder::RecentLike(absl::string_view type) {
  const size_t ends = type.empty() ? 0 : type.front() + 3 * type.back();
  return recent_types_[ends % recent_types_.size()];
}

absl::StatusOr<LogBuilder::Type> LogBuilder::TypeOf(absl::string_view type) {
  if (const auto known = types_.find(type); known != types_.end()) return known->second;
  if (types_.size() == kMostTypes) {
    return Invalid(Quoted(type), " would be event type number ", kMostTypes + 1,
                   ", so this is hardly a column of types; leave it out of --columns");
  }
  const std::string name = UsualName(type);
  std::vector<std::string>& names = log_->types;
  const auto number = static_cast<uint32_t>(std::ranges::find(names, name) - names.begin());
  if (number == names.size()) names.push_back(name);
  const auto is_it = [&](const std::string& wanted) {
    return absl::EqualsIgnoreCase(wanted, name);
  };
  return types_[type] = {number,
                         wanted_types_.empty() || std::ranges::any_of(wanted_types_, is_it)};
}

absl::Status LogBuilder::Take(const RawEvent& event, Type type) {
  proto::InputSummary& counts = summary();
  const bool leaps =
      following_ && latest_.second != 0 && event.time - latest_.first >= kLongestSilence;
  if (leaps && type.wanted) {
    return BadRow(FormatTime(event.time), " lies ", (event.time - latest_.first) / kYear,
                  " years after the events so far; set the time range with --from and --until");
  }
  counts.set_rows(counts.rows() + 1);
  if (!type.wanted) {
    counts.set_other_types(counts.other_types() + 1);
    return absl::OkStatus();
  }
  if (event.time < released_) {
    counts.set_late(counts.late() + 1);
    return CheckLosses(/*ended=*/false);
  }
  if (pending_.size() == kMostEvents) {
    return Invalid("a log can have at most 500 million events; narrow it with --from or --until");
  }
  pending_.push_back(
      {event.time, {}, type.number, posts_ ? posts_->Add(event.text, log_->texts) : 0});
  earliest_ = std::min(earliest_, {event.time, event.place});
  latest_ = std::max(latest_, {event.time, event.place});
  users_.Add(event.source, event.target, pending_);
  if (!following_) return absl::OkStatus();
  const Time open_end =
      std::max(earliest_.first + following_->warmup, released_ + following_->step);
  progress_.Add(event.time, /*near=*/open_end + following_->step + following_->tolerance);
  return ReleaseDue();
}

absl::Status LogBuilder::ReleaseDue() {
  const Time warm = earliest_.first + following_->warmup;
  const Time settled = progress_.reached() - following_->tolerance;
  Time until = settled < warm ? kEarliest : settled - (settled - warm) % following_->step;
  const bool crowded = pending_.size() >= most_pending_;
  if (crowded && settled > earliest_.first) until = settled;
  if (until > released_) {
    absl::Status status = Release(until);
    if (status.ok()) status = following_->take(until);
    if (!status.ok()) return absl::IsCancelled(status) ? status : Failure(status.message());
    log_->events.clear();
    ForgetReleasedPosts();
  }
  if (crowded) most_pending_ = pending_.size() + std::max(kMostPending, pending_.size());
  return absl::OkStatus();
}

absl::Status LogBuilder::Release(Time until) {
  LINKLOOP_TRY(users_.Sort(pending_, log_->types, /*ended=*/until > kLatest));
  const auto end = std::ranges::lower_bound(pending_, until, {}, &Event::time);
  std::vector<Event> later(end, pending_.end());
  pending_.erase(end, pending_.end());
  log_->events = std::exchange(pending_, std::move(later));
  users_.Renumber(*log_);
  released_ = until;
  NoteLongestSilence();
  proto::InputSummary& counts = summary();
  counts.set_events(counts.events() + log_->events.size());
  counts.set_users(log_->ids.size());
  counts.set_first_time(earliest_.first);
  counts.set_last_time(until > kLatest ? latest_.first : progress_.reached());
  return absl::OkStatus();
}

// Takes the events that have just been released, before they are counted.
void LogBuilder::NoteLongestSilence() {
  proto::InputSummary::Silence& longest = *summary().mutable_longest_silence();
  uint64_t before = summary().events();
  for (const Event& event : log_->events) {
    const Duration silence = before > 0 ? event.time - last_released_ : 0;
    const Duration record = longest.until() - longest.from();
    longest.set_next_longest(std::max(longest.next_longest(), std::min(silence, record)));
    if (silence > record) {
      longest.set_from(last_released_);
      longest.set_until(event.time);
      longest.set_events_before(before);
    }
    last_released_ = event.time;
    ++before;
  }
}

void LogBuilder::ForgetReleasedPosts() {
  if (!posts_) return;
  Adjacency& posts = log_->texts.posts;
  const Adjacency all = std::exchange(posts, Texts().posts);
  for (Event& event : pending_) {
    for (const uint32_t term : all[std::exchange(event.post, posts.lists())]) posts.Add(term);
    posts.EndList();
  }
}

// A real log may lack one of Twitter's types, but another name is likelier misspelt.
absl::Status LogBuilder::CheckTypes() const {
  std::vector<std::string> found = log_->types;
  std::erase(found, "");
  if (found.empty() && !wanted_types_.empty() && summary().other_types() > 0) {
    return Invalid(
        "--types is set, but the events have none; name their column, as in --columns type=4");
  }
  for (const std::string& wanted : wanted_types_) {
    const auto is_it = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(wanted, name);
    };
    if (!TwitterType(wanted) && std::ranges::none_of(found, is_it))
      return UnknownName("event type", wanted, found);
  }
  return absl::OkStatus();
}

absl::Status LogBuilder::CheckLosses(bool ended) const {
  const proto::InputSummary& counts = summary();
  const uint64_t kept = counts.events() + pending_.size();
  if (counts.late() > kept && (ended || counts.late() >= 10'000)) {
    return Invalid(counts.late(), " events came too late for their step, and only ", kept,
                   " in time; sort the stream by time, raise --late, or give it as a file");
  }
  if (ended && counts.bad_rows() > counts.rows()) {
    return Invalid(counts.bad_rows(), " rows are bad, which is too many to skip beside ",
                   counts.rows(), " good ones. The first is ", counts.first_bad_row());
  }
  if (!ended || kept > 0) return absl::OkStatus();
  if (counts.rows() == 0) return Invalid("there are no events in it");
  return Invalid("no events are left of its ", counts.rows(), " rows: ", counts.self_interactions(),
                 " are self-interactions, ", counts.without_user(), " lack a user, ",
                 counts.other_types(), " are not of --types and ", counts.out_of_range(),
                 " are outside --from and --until");
}

// A missing time saved as 0 would put decades of empty steps before the real log.
absl::Status LogBuilder::CheckForStrayTimes() const {
  const std::vector<Event>& events = log_->events;
  const Duration span = latest_.first - earliest_.first;
  for (size_t i = 1; span >= kLongestSilence && i < events.size(); ++i) {
    const Duration gap = events[i].time - events[i - 1].time;
    if (gap < kLongestSilence || gap < span - gap) continue;
    const bool early = 2 * i <= events.size();
    if (files_.empty() || (early ? from_ > kEarliest : until_ <= kLatest)) continue;
    const auto [time, place] = early ? earliest_ : latest_;
    return Invalid(Where(place), " (", FormatTime(time), ") lies ", gap / kYear, " years ",
                   early ? "before" : "after", " the bulk of the events; mend it, or set the ",
                   "time range with ", early ? "--from" : "--until");
  }
  return absl::OkStatus();
}

void LogBuilder::NoteOutliers() {
  for (const bool early : {true, false}) {
    const auto [time, place] = early ? earliest_ : latest_;
    // A bound next to the outermost event says that the user means to keep it.
    if (std::abs((early ? from_ : until_) - time) <= kDay) continue;
    std::optional<Outliers>& outliers = log_->outliers = FindOutliers(log_->events, early);
    if (!outliers) continue;
    outliers->place = Where(place);
    return;
  }
}

absl::Status LogBuilder::Finish(const std::string& name) {
  LINKLOOP_TRY(At(name, CheckTypes()));
  LINKLOOP_TRY(At(name, CheckLosses(/*ended=*/true)));
  LINKLOOP_TRY(At(name, Release(kLatest + 1)));
  LINKLOOP_TRY(CheckForStrayTimes());
  if (!following_ && !files_.empty()) NoteOutliers();
  return absl::OkStatus();
}

}  // namespace linkloop
