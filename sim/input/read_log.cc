#include "sim/input/read_log.h"

#include <string>
#include <utility>

#include "core/status.h"
#include "sim/input/edge_list.h"
#include "sim/input/log_builder.h"
#include "sim/input/timestamp.h"

namespace linkloop {
namespace {

absl::StatusOr<Time> Bound(absl::string_view flag, absl::string_view text, absl::string_view unit,
                           Time otherwise) {
  if (text.empty()) return otherwise;
  LINKLOOP_ASSIGN(TimestampReader reader, TimestampReader::For(unit));
  absl::StatusOr<Time> time = reader.Read(text);
  if (!time.ok()) return Invalid(flag, ": ", time.status().message());
  if (unit.empty() && (!LooksLikeTime(text) || !reader.CheckSample({text}).ok())) {
    return Invalid(flag, " is ", text,
                   "; write a date as 2021-03-11, or give --time-unit for a count");
  }
  return time;
}

}  // namespace

absl::StatusOr<EventLog> ReadLog(const proto::Input& input) {
  if (input.events().empty()) return Invalid("there is no log to read; name one with --events");
  LINKLOOP_ASSIGN(const Time from, Bound("--from", input.from(), input.time_unit(), kEarliest));
  LINKLOOP_ASSIGN(const Time until,
                  Bound("--until", input.until(), input.time_unit(), kLatest + 1));
  if (from >= until) {
    return Invalid("--from is ", input.from(), "; it must be before --until, ", input.until());
  }
  LogBuilder builder(from, until);
  LINKLOOP_ASSIGN(const std::string layout, ReadEdgeList(input, builder));
  absl::StatusOr<EventLog> log = std::move(builder).Finish();
  if (!log.ok()) return Invalid(input.events(), ": ", log.status().message());
  log->summary.set_layout(layout);
  return log;
}

}  // namespace linkloop
