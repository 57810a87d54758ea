// Any bytes are refused with a message, or give a log in its canonical form whose counts add up.

#include <algorithm>

#include "sim/input/read_log.h"
#include "tests/fuzz/fuzz_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using linkloop::Insist;
  linkloop::proto::Input input;
  input.add_events(linkloop::FuzzFile(data, size));
  input.set_skip_bad_rows(size % 2 == 1);
  if (size % 3 == 1) input.set_ids("handles");
  const auto log =
      ReadLog(input, size % 5 == 0 ? linkloop::TextUse::kIfThere : linkloop::TextUse::kNone);
  if (!log.ok()) {
    Insist(!log.status().message().empty());
    return 0;
  }
  Insist(!log->events.empty() && std::ranges::is_sorted(log->events, {}, &linkloop::Event::time));
  for (const auto& [time, link, type, post] : log->events) {
    Insist(link.source != link.target && std::max(link.source, link.target) < log->ids.size());
    Insist(time >= linkloop::kEarliest && time <= linkloop::kLatest && type < log->types.size());
  }
  const linkloop::proto::InputSummary& counts = log->summary;
  Insist(counts.rows() == log->events.size() + counts.self_interactions() + counts.without_user() +
                              counts.out_of_range());
  return 0;
}
