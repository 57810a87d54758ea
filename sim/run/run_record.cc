#include "sim/run/run_record.h"

#include "absl/container/flat_hash_map.h"
#include "core/status.h"
#include "sim/output/journal.h"
#include "sim/output/output_file.h"

namespace linkloop {

namespace fs = std::filesystem;

// A checkpoint is never ahead of the trace or the journal, so it goes first.
absl::Status RunRecord::CutBack(const Start& start, uint32_t steps) const {
  const auto [arm, replicate] = start.unit;
  const fs::path beyond = folder_.checkpoint(arm, replicate, /*closed=*/false);
  std::error_code error;
  if (start.step < steps && start.checkpoint != beyond) fs::remove(beyond, error);
  if (!error && start.step == 0)
    fs::remove(folder_.checkpoint(arm, replicate, /*closed=*/true), error);
  if (!error && start.step == 0) fs::remove(folder_.journal(arm, replicate), error);
  if (!error && start.journal_size > 0)
    fs::resize_file(folder_.journal(arm, replicate), start.journal_size, error);
  return error ? CannotWrite(folder_.root(), error) : absl::OkStatus();
}

absl::Status RunRecord::RewriteTrace(const proto::Header& header, std::span<const Start> starts) {
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> kept;
  for (const Start& start : starts) {
    if (start.step > 0) kept[{start.unit.arm, start.unit.replicate}] = start.step;
  }
  LINKLOOP_ASSIGN(OutputFile trace, OutputFile::Create(folder_.trace()));
  WriteMessage(header, trace);
  if (!kept.empty()) {
    LINKLOOP_ASSIGN(TraceReader old, TraceReader::Open(folder_.trace()));
    // The starts lie before any damage.
    old.ForEach([&](proto::Record& record) {
         if (record.step() >= kept[{record.arm(), record.replicate()}]) return;
         if (!header.following()) record.clear_input();
         WriteMessage(record, trace);
       })
        .IgnoreError();
    LINKLOOP_TRY(trace.Sync());
  }
  LINKLOOP_TRY(trace.Flush());
  // Only now that there has proved to be room for it.
  for (const Start& start : starts) LINKLOOP_TRY(CutBack(start, header.steps()));
  return trace.Close();
}

absl::Status RunRecord::Begin(const proto::Header& header, std::span<const Start> starts) {
  trace_.reset();
  live_.reset();
  LINKLOOP_TRY(folder_.Prepare());
  LINKLOOP_TRY(RewriteTrace(header, starts));
  LINKLOOP_TRY(folder_.WriteScenario(header.scenario()));
  LINKLOOP_ASSIGN(trace_, OutputFile::Extend(folder_.trace()));
  if (!header.following()) return absl::OkStatus();

  LINKLOOP_TRY(WriteFile(folder_.trace_csv(), ""));
  LINKLOOP_ASSIGN(OutputFile csv, OutputFile::Extend(folder_.trace_csv()));
  live_.emplace(header, std::move(csv));
  LINKLOOP_ASSIGN(TraceReader kept, TraceReader::Open(folder_.trace()));
  LINKLOOP_TRY(kept.ForEach([&](const proto::Record& record) { live_->Add(record); }));
  return live_->Flush();
}

absl::Status RunRecord::AddOrganic(const EventLog& log, std::span<const Step> steps,
                                   uint64_t run_id) {
  const uint32_t first = steps.front().index;
  LINKLOOP_ASSIGN(OutputFile file, (first == 0 ? OutputFile::Create
                                               : OutputFile::Extend)(folder_.organic_journal()));
  JournalWriter journal(file, JournalOwner(run_id, std::nullopt), first);
  for (const Step& step : steps) {
    journal.AddStep(log, step);
    journal.CloseStep(step.events_hash);
  }
  return file.Close();
}

absl::Status RunRecord::Add(const proto::Record& record) {
  const std::scoped_lock lock(mutex_);
  WriteMessage(record, *trace_);
  LINKLOOP_TRY(trace_->Flush());
  if (!live_) return absl::OkStatus();
  live_->Add(record);
  return live_->Flush();
}

absl::Status RunRecord::Sync() {
  const std::scoped_lock lock(mutex_);
  return trace_->Sync();
}

}  // namespace linkloop
