#include "sim/output/trace_reader.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "core/status.h"
#include "sim/output/figures.h"
#include "sim/scenario/migration.h"
#include "sim/scenario/plan.h"

namespace linkloop {
namespace {

bool MakesSense(const proto::Header& header) {
  const proto::Scenario& scenario = header.scenario();
  const auto misplaced = [&](const proto::Header::Period& period) {
    return period.first_step() == 0 || period.first_step() > period.last_step() ||
           period.last_step() >= header.steps();
  };
  const double rows =
      static_cast<double>(scenario.arm_size()) * scenario.replicates() * header.steps();
  return rows > 0 && rows <= kMostRows && header.steps() > header.steps_beyond_log() &&
         absl::c_none_of(header.period(), misplaced) &&
         (!header.has_shard() || header.shard().index() < header.shard().count());
}

template <typename Items, typename Goes>
void EraseIf(Items& items, Goes goes) {
  items.erase(std::remove_if(items.begin(), items.end(), goes), items.end());
}

void Narrow(uint32_t arms, uint32_t replicates, uint32_t steps, proto::Header& header) {
  proto::Scenario& scenario = *header.mutable_scenario();
  header.set_unfinished(absl::StrCat(
      arms, " of ", Counted(scenario.arm_size(), "arm"), ", ", replicates, " of ",
      Counted(scenario.replicates(), "replicate"), " and ",
      header.following()
          ? "the first " + Counted(steps - 1, "step")
          : absl::StrCat(Grouped(steps - 1), " of ", Counted(header.steps() - 1, "step"))));
  scenario.mutable_arm()->DeleteSubrange(static_cast<int>(arms),
                                         scenario.arm_size() - static_cast<int>(arms));
  scenario.set_replicates(replicates);
  if (!FindArm(scenario, scenario.baseline()).ok()) scenario.clear_baseline();
  header.set_steps_beyond_log(steps - std::min(steps, header.steps() - header.steps_beyond_log()));
  header.set_steps(steps);
  header.clear_following();
  EraseIf(*header.mutable_period(),
          [&](const auto& period) { return period.arm() >= arms || period.first_step() >= steps; });
  for (proto::Header::Period& period : *header.mutable_period())
    period.set_last_step(std::min(period.last_step(), steps - 1));
  for (proto::Header::Subset& subset : *header.mutable_subset())
    EraseIf(*subset.mutable_arm(), [&](uint32_t arm) { return arm >= arms; });
}

absl::Status Fill(TraceReader& reader, Trace& trace) {
  return reader.ForEach([&](const proto::Record& record) { trace.Add(record); });
}

}  // namespace

std::vector<Unit> UnitsOf(const proto::Header& header) {
  const proto::Header::Shard& shard = header.shard();
  const uint32_t replicates = header.scenario().replicates();
  std::vector<Unit> units;
  for (uint32_t replicate = 0; replicate < replicates; ++replicate) {
    for (uint32_t arm = 0; std::cmp_less(arm, header.scenario().arm_size()); ++arm) {
      // Dealt out arm by arm, so that each shard gets its share of the slow ones.
      const uint64_t number = shard.offset() + uint64_t{arm} * replicates + replicate;
      if (!header.has_shard() || number % shard.count() == shard.index())
        units.push_back({arm, replicate});
    }
  }
  return units;
}

TraceReader::TraceReader(std::filesystem::path path, MessageReader file, proto::Header header)
    : path_(std::move(path)),
      file_(std::move(file)),
      header_(std::move(header)),
      rows_(IndexOf({static_cast<uint32_t>(header_.scenario().arm_size()), 0})) {}

absl::StatusOr<TraceReader> TraceReader::Open(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageReader file, MessageReader::Open(path, /*format=*/1));
  proto::Header header;
  const absl::StatusOr<bool> found = file.Read(header);
  const bool intact =
      found.value_or(false) &&
      (file.sealed() || (header.format_version() < kFirstSealedFormat &&
                         proto::Header::GetReflection()->GetUnknownFields(header).empty()));
  if (intact && header.format_version() > kFormatVersion) {
    return Invalid(path.string(), " is from linkloop ", header.program_version(),
                   ", whose format is newer than this version reads; upgrade linkloop");
  }
  if (!intact || !header.has_format_version() || !MakesSense(header)) {
    return Invalid(path.string(), " is damaged; run its scenario.txtpb again, with --overwrite");
  }
  if (header.format_version() <= 3) MigrateFromFormat3(*header.mutable_scenario());
  file.set_format(header.format_version());
  return TraceReader(path, std::move(file), std::move(header));
}

absl::StatusOr<bool> TraceReader::Read(proto::Record& record) {
  LINKLOOP_ASSIGN(const bool more, file_.Read(record));
  if (!more) return false;
  const Unit unit = {record.arm(), record.replicate()};
  if (std::cmp_greater_equal(unit.arm, header_.scenario().arm_size()) ||
      unit.replicate >= header_.scenario().replicates() || record.step() != rows(unit) ||
      record.step() >= header_.steps() || record.subset_size() != header_.subset_size() ||
      record.group_size() != header_.input().group_size()) {
    return file_.Damaged();
  }
  ++rows_[IndexOf(unit)];
  if (record.has_input()) *header_.mutable_input() = record.input();
  return true;
}

absl::Status TraceReader::ForEach(absl::FunctionRef<void(proto::Record&)> take) {
  for (proto::Record record; true; take(record)) {
    LINKLOOP_ASSIGN(const bool more, Read(record));
    if (!more) return absl::OkStatus();
  }
}

bool TraceReader::finished() const {
  return !header_.following() && std::ranges::all_of(UnitsOf(header_), [&](Unit unit) {
    return rows(unit) == header_.steps();
  });
}

absl::StatusOr<proto::Header> TraceReader::HeaderSoFar() const {
  const auto all_arms = static_cast<uint32_t>(header_.scenario().arm_size());
  // Whole replicates come first, then anything that has an effect in it, and then the most rows.
  std::tuple<bool, bool, size_t, uint32_t, uint32_t, uint32_t> best;
  std::vector<uint32_t> common(header_.scenario().replicates(), header_.steps());
  for (uint32_t arms = 1; arms <= all_arms; ++arms) {
    uint32_t steps = header_.steps();
    for (uint32_t replicates = 1; replicates <= common.size(); ++replicates) {
      steps = common[replicates - 1] =
          std::min({steps, common[replicates - 1], rows({arms - 1, replicates - 1})});
      if (steps < 2) continue;
      best = std::max(best, {arms == all_arms && steps == header_.steps(), arms > 1,
                             size_t{arms} * replicates * steps, arms, replicates, steps});
    }
  }
  const auto [whole, compares, size, arms, replicates, steps] = best;
  if (size == 0)
    return Invalid(path_.string(),
                   " has no step after the warm-up yet; wait, or go on with its run by --resume");
  proto::Header header = header_;
  Narrow(arms, replicates, steps, header);
  return header;
}

absl::StatusOr<proto::Header> ReadHeader(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(const TraceReader reader, TraceReader::Open(path));
  return reader.header();
}

absl::StatusOr<Trace> ReadTrace(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(TraceReader reader, TraceReader::Open(path));
  if (const proto::Header& header = reader.header(); header.has_shard()) {
    return Invalid(path.parent_path().string(), " is shard ", header.shard().index(), "/",
                   header.shard().count(), " of a run; join the shards with linkloop merge");
  }
  if (reader.header().following()) {
    LINKLOOP_TRY(reader.CountRows());
  } else {
    Trace trace(reader.header());
    LINKLOOP_TRY(Fill(reader, trace));
    if (reader.finished()) return trace;
  }
  LINKLOOP_ASSIGN(proto::Header part, reader.HeaderSoFar());
  Trace trace(std::move(part));
  LINKLOOP_ASSIGN(TraceReader again, TraceReader::Open(path));
  LINKLOOP_TRY(Fill(again, trace));
  return trace;
}

}  // namespace linkloop
