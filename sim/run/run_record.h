// The files that all the units of a study write to: its trace, and the log's journal.

#ifndef LINKLOOP_SIM_RUN_RUN_RECORD_H_
#define LINKLOOP_SIM_RUN_RUN_RECORD_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>

#include "absl/status/status.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace.h"
#include "sim/run/earlier_run.h"

namespace linkloop {

class RunRecord {
 public:
  explicit RunRecord(RunFolder folder) : folder_(std::move(folder)) {}

  // Gives the study this header, and drops whatever it has of each unit from that unit's start on.
  // Wherever this is cut off, it leaves a study that can be resumed.
  absl::Status Begin(const proto::Header& header, std::span<const Start> starts);

  // Takes the steps in order, from 0.
  absl::Status AddOrganic(const EventLog& log, std::span<const Step> steps, uint64_t run_id);

  // These two may be called by many threads at once.
  absl::Status Add(const proto::Record& record);
  absl::Status Sync();

 private:
  absl::Status RewriteTrace(const proto::Header& header, std::span<const Start> starts);
  absl::Status CutBack(const Start& start, uint32_t steps) const;

  RunFolder folder_;
  std::mutex mutex_;
  std::optional<OutputFile> trace_;
  std::optional<LiveTraceCsv> live_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_RUN_RECORD_H_
