// The record of a run, from which its tables derive.

#ifndef LINKLOOP_SIM_OUTPUT_TRACE_H_
#define LINKLOOP_SIM_OUTPUT_TRACE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"
#include "proto/trace.pb.h"
#include "sim/time.h"

namespace linkloop {

// Of trace.pb and the journals beside it. Version 2 only adds fields to version 1.
inline constexpr uint32_t kFormatVersion = 2;

struct Column {
  bool is_of(const google::protobuf::Descriptor* measures) const {
    return field->containing_type() == measures;
  }

  std::string name;
  const google::protobuf::FieldDescriptor* field;  // Of Measures, SubsetMeasures or GroupMeasures.
  int part = 0;                                    // The subset or group.
};

// Whether the terminal shows it, and the report makes findings about it.
bool IsHeadline(const proto::Header& header, const Column& column);

// The rows of a run as a table of numbers.
class Trace {
 public:
  // Without any rows yet.
  explicit Trace(proto::Header header);

  // False if the record has no place in the table, or its place is taken.
  bool Add(const proto::Record& record);
  bool complete() const { return rows_ == filled_.size(); }

  const proto::Header& header() const { return header_; }
  const std::vector<Column>& columns() const { return columns_; }
  uint32_t arms() const { return header_.scenario().arm_size(); }
  uint32_t replicates() const { return header_.scenario().replicates(); }
  uint32_t steps() const { return header_.steps(); }
  Time time(uint32_t step) const { return times_[step]; }

  // The index of a column that is there.
  size_t ColumnOf(absl::string_view name) const;

  // Whether the value rests on a round whose time the log does not fill, and so is too low.
  bool IsCutShort(uint32_t step, size_t column) const;

  // NaN if it is undefined.
  double at(uint32_t arm, uint32_t replicate, uint32_t step, size_t column) const {
    return values_[Row(arm, replicate, step) * columns_.size() + column];
  }

 private:
  size_t Row(uint32_t arm, uint32_t replicate, uint32_t step) const {
    return (size_t{arm} * replicates() + replicate) * steps() + step;
  }

  proto::Header header_;
  std::vector<Column> columns_;
  std::vector<Time> times_;
  std::vector<double> values_;
  std::vector<bool> filled_;
  size_t rows_ = 0;
  Duration every_;
};

absl::StatusOr<proto::Header> ReadHeader(const std::filesystem::path& path);

// Of a finished run.
absl::StatusOr<Trace> ReadTrace(const std::filesystem::path& path);

absl::Status WriteTraceCsv(const Trace& trace, const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_TRACE_H_
