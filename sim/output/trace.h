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
#include "sim/output/csv_writer.h"
#include "sim/time.h"

namespace linkloop {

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

  // Passes over a record that lies outside the table.
  void Add(const proto::Record& record);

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

  // By arm, replicate, step and column.
  std::span<const double> values() const { return values_; }

  // NaN if it is undefined.
  const double& at(uint32_t arm, uint32_t replicate, uint32_t step, size_t column) const {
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

  Duration every_;
};

absl::Status WriteTraceCsv(const Trace& trace, const std::filesystem::path& path);

// The same table with its rows as they come, for a stream.
class LiveTraceCsv {
 public:
  LiveTraceCsv(const proto::Header& header, OutputFile file);

  void Add(const proto::Record& record);
  absl::Status Flush() { return csv_.Flush(); }

 private:
  proto::Scenario scenario_;
  std::vector<Column> columns_;
  CsvWriter csv_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_TRACE_H_
