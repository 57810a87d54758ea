#include "sim/output/trace.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "core/status.h"
#include "sim/output/csv_writer.h"
#include "sim/output/message_file.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

absl::StatusOr<proto::Header> TakeHeader(MessageReader& reader, const std::filesystem::path& path) {
  proto::Header header;
  LINKLOOP_ASSIGN(const bool found, reader.Read(header));
  if (!found || !header.has_format_version()) return reader.Damaged();
  if (header.format_version() > kFormatVersion) {
    return Invalid(path.string(), " is from linkloop ", header.program_version(),
                   ", whose format is newer than this version reads; upgrade linkloop");
  }
  return header;
}

}  // namespace

std::vector<const Column*> MeasureColumns() { return OptionsOf(*proto::Measures::descriptor()); }

std::optional<double> ValueOf(const proto::Record& record, const Column& column) {
  const google::protobuf::Reflection& fields = *proto::Measures::GetReflection();
  if (!fields.HasField(record.measures(), &column)) return std::nullopt;
  if (column.cpp_type() == Column::CPPTYPE_DOUBLE)
    return fields.GetDouble(record.measures(), &column);
  return static_cast<double>(fields.GetUInt64(record.measures(), &column));
}

absl::StatusOr<proto::Header> ReadHeader(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageReader reader, MessageReader::Open(path));
  return TakeHeader(reader, path);
}

absl::StatusOr<Trace> ReadTrace(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageReader reader, MessageReader::Open(path));
  Trace trace;
  LINKLOOP_ASSIGN(trace.header, TakeHeader(reader, path));
  while (true) {
    proto::Record record;
    LINKLOOP_ASSIGN(const bool more, reader.Read(record));
    if (!more) break;
    trace.records.push_back(std::move(record));
  }
  std::ranges::sort(trace.records, {}, [](const proto::Record& record) {
    return std::tuple(record.arm(), record.replicate(), record.step());
  });
  const proto::Scenario& scenario = trace.header.scenario();
  const size_t rows = size_t{trace.header.steps()} * scenario.arm_size() * scenario.replicates();
  if (trace.records.size() != rows) return reader.Damaged();
  return trace;
}

absl::Status WriteTraceCsv(const Trace& trace, const std::filesystem::path& path) {
  const std::vector<const Column*> columns = MeasureColumns();
  std::string header = "arm,replicate,step,time";
  for (const Column* column : columns) absl::StrAppend(&header, ",", column->name());
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, header));
  for (const proto::Record& record : trace.records) {
    csv.Text(trace.header.scenario().arm(static_cast<int>(record.arm())).name());
    csv.Count(record.replicate()).Count(record.step()).Instant(record.time());
    for (const Column* column : columns) {
      const std::optional<double> value = ValueOf(record, *column);
      if (value && column->cpp_type() != Column::CPPTYPE_DOUBLE) {
        csv.Count(static_cast<uint64_t>(*value));
      } else {
        csv.Real(value);
      }
    }
    csv.EndRow();
  }
  return csv.Close();
}

}  // namespace linkloop
