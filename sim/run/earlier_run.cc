#include "sim/run/earlier_run.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "core/status.h"
#include "sim/output/journal.h"
#include "sim/run/checkpoint.h"
#include "sim/run/same_scenario.h"

namespace linkloop {
namespace {

bool SameGroups(const proto::InputSummary& a, const proto::InputSummary& b) {
  return absl::c_equal(a.group(), b.group(), [](const auto& one, const auto& other) {
    return one.name() == other.name();
  });
}

}  // namespace

absl::StatusOr<std::optional<EarlierRun>> EarlierRun::In(const RunFolder& folder) {
  if (!std::filesystem::exists(folder.trace())) return std::nullopt;
  LINKLOOP_ASSIGN(TraceReader reader, TraceReader::Open(folder.trace()));
  EarlierRun run(folder, std::move(reader));
  const proto::Header& header = run.trace_.header();
  if (header.format_version() < kFirstSealedFormat)
    return run.Refuse("its format has no checkpoints");
  std::vector<uint64_t>& closed = run.closed_;
  if (!header.events_hash().empty())
    closed.assign(header.events_hash().begin(), header.events_hash().end() - 1);
  // Rows past any damage are made again.
  run.trace_
      .ForEach([&](const proto::Record& record) {
        if (header.following() && record.step() == closed.size())
          closed.push_back(record.events_hash());
      })
      .IgnoreError();
  return run;
}

absl::Status EarlierRun::Refuse(absl::string_view reason) const {
  return Invalid("cannot resume the run in ", folder_.root().string(), ": ", reason,
                 "; choose another --out, or give --overwrite in place of --resume");
}

void EarlierRun::LendClock(proto::Scenario& scenario) const {
  const proto::Scenario& own = trace_.header().scenario();
  if (!scenario.has_warmup()) scenario.set_warmup(own.warmup());
  if (!scenario.has_step()) scenario.set_step(own.step());
}

absl::Status EarlierRun::CheckScenario(const proto::Header& header) const {
  const proto::Header& own = trace_.header();
  if (const std::string difference = DescribeDifference(own.scenario(), header.scenario());
      !difference.empty()) {
    return Refuse("its scenario is another, with " + difference);
  }
  if (own.shard().SerializeAsString() != header.shard().SerializeAsString()) {
    return Refuse(own.has_shard() ? absl::StrCat("it is --shard ", own.shard().index(), "/",
                                                 own.shard().count())
                                  : "it is no shard");
  }
  return absl::OkStatus();
}

absl::Status EarlierRun::CheckEvents(const Plan& plan, std::span<const Step> steps) const {
  const proto::Header& own = trace_.header();
  const proto::InputSummary& was = own.input();
  const proto::InputSummary& is = plan.input;
  if (was.first_time() != is.first_time()) {
    return Refuse(absl::StrCat("its log began at ", FormatTime(was.first_time()),
                               ", and this one at ", FormatTime(is.first_time())));
  }
  if (!plan.clock.open && !own.following() && is.last_time() < was.last_time()) {
    return Refuse(absl::StrCat("its log went on to ", FormatTime(was.last_time()),
                               ", and this one ends at ", FormatTime(is.last_time())));
  }
  const auto changed = [&](size_t step) {
    return Refuse(
        absl::StrCat("the events of step ", step,
                     ", or their users' text, groups or features, are not those that it ran on"));
  };
  // Each hash covers all before it.
  const size_t shared = std::min(closed_.size(), steps.size());
  if (shared > 0 && closed_[shared - 1] != steps[shared - 1].events_hash) {
    return changed(std::ranges::mismatch(closed_, steps, {}, {}, &Step::events_hash).in1 -
                   closed_.begin());
  }
  if (plan.clock.open) return absl::OkStatus();
  const std::span<const Step> of_log = steps.first(plan.clock.log_steps);
  if (of_log.size() <= closed_.size()) return Refuse("its log went on for longer than this one");
  const bool grown = own.following() || is.events() > was.events();
  const bool same = std::ranges::equal(own.events_hash(), of_log, {}, {}, &Step::events_hash);
  return grown || same ? absl::OkStatus() : changed(closed_.size());
}

absl::StatusOr<Start> EarlierRun::FindStart(Unit unit, bool same_log) const {
  const proto::Header& own = trace_.header();
  const std::vector<uint64_t> ends = EndsOfSteps(folder_, own, unit);
  const auto stored = static_cast<uint32_t>(std::min<size_t>(trace_.rows(unit), ends.size()));
  Start start = {unit};
  for (const bool closed : {true, false}) {
    const std::filesystem::path path = folder_.checkpoint(unit.arm, unit.replicate, closed);
    if (!std::filesystem::exists(path)) continue;
    LINKLOOP_ASSIGN(const proto::Checkpoint head, InspectCheckpoint(path));
    const uint32_t step = head.step();
    if (step >= stored || (!closed && !same_log)) continue;
    const uint64_t hash = step < closed_.size()       ? closed_[step]
                          : own.events_hash().empty() ? 0
                                                      : *own.events_hash().rbegin();
    if (head.arm() != unit.arm || head.replicate() != unit.replicate ||
        head.events_hash() != hash || head.scenario_hash() != HashOfScenario(own.scenario())) {
      return Invalid("the checkpoint ", path.string(),
                     " is not from this run; delete it and resume again");
    }
    start = {unit, step + 1, path, ends[step]};
  }
  if (same_log && stored == own.steps()) return Start{unit, stored, {}, ends[stored - 1]};
  return start;
}

absl::StatusOr<std::vector<Start>> EarlierRun::FindStarts(const proto::Header& header) const {
  const proto::Header& own = trace_.header();
  // Another build's numbers may differ, and a new group adds columns to the earlier rows too.
  const bool fits = own.build() == header.build() && own.run_id() == header.run_id() &&
                    SameGroups(own.input(), header.input());
  const bool same_log =
      !header.following() && absl::c_equal(own.events_hash(), header.events_hash());
  std::vector<Start> starts;
  for (const Unit unit : UnitsOf(header)) {
    LINKLOOP_ASSIGN(starts.emplace_back(), fits ? FindStart(unit, same_log) : Start{unit});
  }
  return starts;
}

}  // namespace linkloop
