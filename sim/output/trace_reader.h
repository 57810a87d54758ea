// Reading trace.pb, be its run finished or not.

#ifndef LINKLOOP_SIM_OUTPUT_TRACE_READER_H_
#define LINKLOOP_SIM_OUTPUT_TRACE_READER_H_

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/trace.pb.h"
#include "sim/output/message_file.h"
#include "sim/output/trace.h"

namespace linkloop {

// One arm in one replicate.
struct Unit {
  uint32_t arm = 0;
  uint32_t replicate = 0;
};

// Those of the run, or of its shard, in the order in which they are started. Replicates go one
// after another, so that an unfinished run has whole ones.
std::vector<Unit> UnitsOf(const proto::Header& header);

class TraceReader {
 public:
  static absl::StatusOr<TraceReader> Open(const std::filesystem::path& path);

  const proto::Header& header() const { return header_; }

  // False at the end.
  absl::StatusOr<bool> Read(proto::Record& record);

  // Hands over each row that is left.
  absl::Status ForEach(absl::FunctionRef<void(proto::Record&)> take);

  // Reads the rows that are left, only to count them.
  absl::Status CountRows() {
    return ForEach([](const proto::Record& /*record*/) {});
  }

  // So far. A unit's rows come in order.
  uint32_t rows(Unit unit) const { return rows_[IndexOf(unit)]; }
  bool finished() const;

  // The header, for what has been read of a run that is not finished: the most that its first
  // arms all have in its first replicates.
  absl::StatusOr<proto::Header> HeaderSoFar() const;

 private:
  TraceReader(std::filesystem::path path, MessageReader file, proto::Header header);

  size_t IndexOf(Unit unit) const {
    return size_t{unit.arm} * header_.scenario().replicates() + unit.replicate;
  }

  std::filesystem::path path_;
  MessageReader file_;
  proto::Header header_;
  std::vector<uint32_t> rows_;
};

absl::StatusOr<proto::Header> ReadHeader(const std::filesystem::path& path);

// Of an unfinished run it gives the part that HeaderSoFar() describes.
absl::StatusOr<Trace> ReadTrace(const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_TRACE_READER_H_
