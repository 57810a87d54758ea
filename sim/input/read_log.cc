#include "sim/input/read_log.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/status.h"
#include "sim/input/edge_list.h"
#include "sim/input/generator.h"
#include "sim/input/groups.h"
#include "sim/input/tweets/tweet_json.h"
#include "sim/input/tweets/tweet_table.h"
#include "sim/memory.h"
#include "sim/places.h"
#include "sim/stop.h"

namespace linkloop {
namespace {

// With the time that its rows get, if they have none.
using Source = std::pair<std::string, std::optional<Time>>;

absl::StatusOr<DateOrder> DateOrderOf(const proto::Input& input) {
  absl::StatusOr<DateOrder> order = DateOrder::Named(input.date_order());
  LINKLOOP_TRY(At(PlaceOf(input, "date_order"), order.status()));
  LINKLOOP_TRY(
      At(PlaceOf(input, "time_unit"), TimestampReader::For(input.time_unit(), *order).status()));
  return order;
}

absl::StatusOr<LogBuilder> BuilderFor(const proto::Input& input, TextUse text, EventLog& log) {
  Time from = kEarliest;
  Time until = kLatest + 1;
  if (!input.from().empty()) {
    LINKLOOP_ASSIGN(from, ParseBound(input, Named(input, "from"), input.from()));
  }
  if (!input.until().empty()) {
    LINKLOOP_ASSIGN(until, ParseBound(input, Named(input, "until"), input.until()));
  }
  if (from >= until) {
    return Invalid(Named(input, "from"), " is ", input.from(), "; it must be before --until, ",
                   input.until());
  }
  if (text == TextUse::kNone) return LogBuilder::For(input, from, until, std::nullopt, log);
  absl::StatusOr<Posts> posts = Posts::In(input.language());
  LINKLOOP_TRY(At(PlaceOf(input, "language"), posts.status()));
  return LogBuilder::For(input, from, until, *std::move(posts), log);
}

// Tells the format of each file, and hands it to that format's reader.
class Files {
 public:
  Files(const proto::Input& input, DateOrder& dates, LogBuilder& log)
      : input_(input), dates_(dates), log_(log), edge_lists_(input, dates, log) {}

  absl::Status Read(const std::vector<Source>& sources, const std::string& name) {
    for (const auto& [path, time] : sources) {
      if (path == kStandardInput) dates_.can_wait = false;
      const absl::Status status =
          ForEachFile(path, PlaceOf(input_, "events 0"),
                      [&, time = time](ByteSource& bytes) { return ReadOne(bytes, time); });
      if (dates_.misread() || !status.ok()) return status;
    }
    if (tweets_) LINKLOOP_TRY(tweets_->Finish());
    LINKLOOP_TRY(At(name, dates_.CheckSettled()));
    const proto::InputSummary::Tweets& tweets = log_.summary().tweets();
    if (tweets.distinct() == 0 && tweets.other_records() > 0 && log_.summary().rows() == 0) {
      return Invalid(name,
                     "its JSON has no tweets of Twitter's API v1.1 or v2; give other events as a "
                     "table of source, target and time");
    }
    return log_.Finish(name);
  }

 private:
  absl::Status ReadOne(ByteSource& bytes, std::optional<Time> time) {
    log_.OpenFile(bytes.name());
    LineReader lines(bytes, log_.follows());
    while (true) {
      LINKLOOP_TRY(lines.ReadPrefix());
      const bool has_line =
          lines.prefix_is_final() ||
          absl::StrContains(absl::StripLeadingAsciiWhitespace(lines.prefix()), '\n');
      if (!time && has_line && IsJson(lines.prefix())) {
        log_.Describe("tweets as JSON");
        return TweetJson(times(), tweets(), log_).Read(lines);
      }
      TableReader table(lines);
      const auto collector =
          time || input_.has_columns() ? std::nullopt : CollectorOf(table.preview());
      if (collector && (lines.prefix_is_final() || table.preview().size() > 1)) {
        log_.Describe(absl::StrCat("tweets as a table of ", *collector));
        return ReadTweetTable(table, times(), tweets(), log_);
      }
      if (lines.prefix_is_final() || edge_lists_.Settles(table))
        return edge_lists_.Read(table, time);
    }
  }

  TimestampReader times() { return *TimestampReader::For(input_.time_unit(), dates_); }
  TweetLog& tweets() { return tweets_ ? *tweets_ : tweets_.emplace(log_); }

  const proto::Input& input_;
  DateOrder& dates_;
  LogBuilder& log_;
  EdgeLists edge_lists_;
  std::optional<TweetLog> tweets_;
};

absl::Status ReadFiles(const proto::Input& input, const std::vector<Source>& sources,
                       const std::string& name, TextUse text,
                       const std::optional<Following>& following, EventLog& log) {
  LINKLOOP_ASSIGN(DateOrder dates, DateOrderOf(input));
  absl::Status status;
  do {
    dates.doubt.clear();
    LINKLOOP_ASSIGN(LogBuilder builder, BuilderFor(input, text, log));
    if (following) builder.Follow(*following);
    status = Files(input, dates, builder).Read(sources, name + ": ");
  } while (dates.misread());
  return status;
}

absl::Status ReadEvents(const proto::Input& input, TextUse text,
                        const std::optional<Following>& following, EventLog& log) {
  std::vector<Source> sources;
  std::set<std::filesystem::path> seen;
  for (const std::string& path : input.events()) {
    if (path.empty()) continue;
    std::error_code unresolved;
    const std::filesystem::path file = std::filesystem::canonical(path, unresolved);
    if (!unresolved && !seen.insert(file).second) return Invalid(path, " is named twice");
    sources.emplace_back(path, std::nullopt);
  }
  if (sources.empty()) return Invalid("there is no log to read; name one with --events");
  LINKLOOP_TRY(ReadFiles(input, sources, NameOfLog(input), text, following, log));
  if (text == TextUse::kNeeded && log.texts.term_hashes.empty())
    return Invalid(NameOfLog(input), ": ", kNoText);
  return absl::OkStatus();
}

absl::Status MakeUp(const proto::Input& input, TextUse text, EventLog& log) {
  if (!input.events().empty() || input.has_columns()) {
    return Invalid(
        input.has_columns() ? Named(input, "columns") : PlaceOf(input, "events 0") + "events",
        " is set, but the log is generated; ",
        input.has_columns() ? "name a log with --events" : "keep one of the two");
  }
  LINKLOOP_TRY(CheckMemory(static_cast<double>(input.generate().events()) * sizeof(Event),
                           "the generated log", "lower its events"));
  LINKLOOP_ASSIGN(LogBuilder builder, BuilderFor(input, text, log));
  const auto add = [&](const GeneratedEvent& event) {
    LINKLOOP_TRY(CheckStop());
    return builder.Add({GeneratedName(event.link.source), GeneratedName(event.link.target),
                        event.type, event.time, event.text});
  };
  LINKLOOP_ASSIGN(const std::vector<uint32_t> communities, Generate(input.generate(), add));
  LINKLOOP_TRY(builder.Finish(""));
  log.summary.set_layout("made up");
  if (!input.groups().empty()) return absl::OkStatus();
  return At(PlaceOf(input, "generate"), SetGeneratedGroups(communities, log));
}

}  // namespace

absl::StatusOr<Time> ParseBound(const proto::Input& input, const std::string& name,
                                absl::string_view text) {
  LINKLOOP_ASSIGN(DateOrder dates, DateOrderOf(input));
  dates.can_wait = false;
  TimestampReader reader = *TimestampReader::For(input.time_unit(), dates);
  absl::StatusOr<Time> time = reader.Read(text);
  if (!time.ok()) return Invalid(name, ": ", time.status().message());
  if (input.time_unit().empty() && (!LooksLikeTime(text) || !reader.Survey({text}).ok())) {
    return Invalid(name, " is ", text,
                   "; write a date as 2021-03-11, or give --time-unit for a count");
  }
  return time;
}

std::string NameOfLog(const proto::Input& input) {
  if (input.events().empty()) return "the generator";
  if (IsStream(input)) return "standard input";
  return absl::StrCat(input.events(0), input.events_size() > 1
                                           ? absl::StrCat(" and ", input.events_size() - 1, " more")
                                           : "");
}

bool IsStream(const proto::Input& input) {
  return input.events_size() == 1 && input.events(0) == kStandardInput;
}

absl::StatusOr<EventLog> ReadLog(const proto::Input& input, TextUse text) {
  EventLog log;
  LINKLOOP_TRY(input.has_generate() ? MakeUp(input, text, log)
                                    : ReadEvents(input, text, std::nullopt, log));
  if (!input.groups().empty())
    LINKLOOP_TRY(ReadGroups(GroupTable(input.groups(), PlaceOf(input, "groups")), log));
  return log;
}

absl::Status FollowLog(const proto::Input& input, TextUse text, Following following,
                       EventLog& log) {
  return ReadEvents(input, text, std::move(following), log);
}

absl::StatusOr<EventLog> ReadLinks(const proto::Input& input,
                                   const std::vector<std::pair<std::string, Time>>& tables,
                                   TextUse text) {
  EventLog log;
  LINKLOOP_TRY(ReadFiles(input, {tables.begin(), tables.end()}, tables.front().first, text,
                         std::nullopt, log));
  return log;
}

}  // namespace linkloop
