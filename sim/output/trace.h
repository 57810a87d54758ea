// The record of a run, from which its tables derive.

#ifndef LINKLOOP_SIM_OUTPUT_TRACE_H_
#define LINKLOOP_SIM_OUTPUT_TRACE_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"
#include "proto/trace.pb.h"

namespace linkloop {

// Of trace.pb and the journals beside it.
inline constexpr uint32_t kFormatVersion = 1;

// A field of proto::Measures.
using Column = google::protobuf::FieldDescriptor;

std::vector<const Column*> MeasureColumns();

// A finished run.
struct Trace {
  const proto::Record& record(uint32_t arm, uint32_t replicate, uint32_t step) const {
    return records[(size_t{arm} * header.scenario().replicates() + replicate) * header.steps() +
                   step];
  }

  proto::Header header;
  std::vector<proto::Record> records;  // By arm, replicate and step.
};

std::optional<double> ValueOf(const proto::Record& record, const Column& column);

absl::StatusOr<proto::Header> ReadHeader(const std::filesystem::path& path);
absl::StatusOr<Trace> ReadTrace(const std::filesystem::path& path);

absl::Status WriteTraceCsv(const Trace& trace, const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_TRACE_H_
