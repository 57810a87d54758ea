#include "sim/input/read_log.h"

#include <string>
#include <utility>

#include "core/status.h"
#include "sim/input/edge_list.h"
#include "sim/input/generator.h"
#include "sim/input/groups.h"
#include "sim/input/log_builder.h"
#include "sim/input/timestamp.h"
#include "sim/scenario/places.h"

namespace linkloop {
namespace {

absl::StatusOr<EventLog> FromFile(const proto::Input& input, LogBuilder builder) {
  if (input.events().empty()) return Invalid("there is no log to read; name one with --events");
  LINKLOOP_ASSIGN(const std::string layout, ReadEdgeList(input, builder));
  absl::StatusOr<EventLog> log = std::move(builder).Finish();
  if (!log.ok()) return Invalid(input.events(), ": ", log.status().message());
  log->summary.set_layout(layout);
  return log;
}

absl::StatusOr<EventLog> FromGenerator(const proto::Input& input, LogBuilder builder) {
  if (input.has_events() || input.has_columns()) {
    return Invalid(Named(input, input.has_events() ? "events" : "columns"),
                   " is set, but the log is generated; ",
                   input.has_events() ? "keep one of the two" : "name a log with --events");
  }
  const auto add = [&](const GeneratedEvent& event) {
    return builder.Add({GeneratedName(event.link.source), GeneratedName(event.link.target),
                        event.type, event.time, event.text});
  };
  LINKLOOP_ASSIGN(const std::vector<uint32_t> communities, Generate(input.generate(), add));
  LINKLOOP_ASSIGN(EventLog log, std::move(builder).Finish());
  log.summary.set_layout("made up");
  if (input.groups().empty()) {
    LINKLOOP_TRY(At(PlaceOf(input, "generate"), SetGeneratedGroups(communities, log)));
  }
  return log;
}

}  // namespace

absl::StatusOr<Time> ParseBound(const proto::Input& input, const std::string& name,
                                absl::string_view text) {
  absl::StatusOr<TimestampReader> reader = TimestampReader::For(input.time_unit());
  LINKLOOP_TRY(At(PlaceOf(input, "time_unit"), reader.status()));
  absl::StatusOr<Time> time = reader->Read(text);
  if (!time.ok()) return Invalid(name, ": ", time.status().message());
  if (input.time_unit().empty() && (!LooksLikeTime(text) || !reader->CheckSample({text}).ok())) {
    return Invalid(name, " is ", text,
                   "; write a date as 2021-03-11, or give --time-unit for a count");
  }
  return time;
}

absl::StatusOr<LogBuilder> BuilderFor(const proto::Input& input, TextUse text) {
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
  if (text == TextUse::kNone) return LogBuilder(from, until, std::nullopt);
  absl::StatusOr<Posts> posts = Posts::In(input.language());
  LINKLOOP_TRY(At(PlaceOf(input, "language"), posts.status()));
  return LogBuilder(from, until, *std::move(posts));
}

absl::StatusOr<EventLog> ReadLog(const proto::Input& input, TextUse text) {
  LINKLOOP_ASSIGN(LogBuilder builder, BuilderFor(input, text));
  LINKLOOP_ASSIGN(EventLog log,
                  (input.has_generate() ? FromGenerator : FromFile)(input, std::move(builder)));
  if (text == TextUse::kNeeded && log.posts.entries() == 0)
    return Invalid(input.events(), ": ", kNoText);
  if (!input.groups().empty())
    LINKLOOP_TRY(ReadGroups(input.groups(), PlaceOf(input, "groups"), log));
  return log;
}

}  // namespace linkloop
