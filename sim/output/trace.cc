#include "sim/output/trace.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/match.h"
#include "core/status.h"
#include "proto/notes.pb.h"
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
  const proto::Scenario& scenario = header.scenario();
  const auto misplaced = [&](const proto::Header::Period& period) {
    return period.first_step() == 0 || period.first_step() > period.last_step() ||
           period.last_step() >= header.steps();
  };
  if (scenario.arm().empty() || scenario.replicates() == 0 ||
      header.steps() <= header.steps_beyond_log() ||
      std::any_of(header.period().begin(), header.period().end(), misplaced)) {
    return reader.Damaged();
  }
  return header;
}

double ValueOf(const google::protobuf::Reflection& fields, const Message& measures,
               const Option* field) {
  if (!fields.HasField(measures, field)) return std::numeric_limits<double>::quiet_NaN();
  if (field->cpp_type() == Option::CPPTYPE_DOUBLE) return fields.GetDouble(measures, field);
  return static_cast<double>(fields.GetUInt64(measures, field));
}

}  // namespace

// The treated are in the charts, but the findings are about the untreated.
bool IsHeadline(const proto::Header& header, const Column& column) {
  return column.field->options().GetExtension(proto::headline) &&
         !(column.is_of(proto::SubsetMeasures::descriptor()) &&
           absl::StartsWith(header.subset(column.part).name(), "treated"));
}

Trace::Trace(proto::Header header)
    : header_(std::move(header)),
      times_(steps()),
      every_(ParseDuration("", header_.scenario().every()).value_or(0)) {
  const auto add = [&](const google::protobuf::Descriptor* measures, absl::string_view suffix,
                       int part) {
    for (const Option* field : OptionsOf(*measures)) {
      columns_.push_back({absl::StrCat(field->name(), suffix), field, part});
    }
  };
  add(proto::Measures::descriptor(), "", 0);
  for (int i = 0; i < header_.subset_size(); ++i) {
    add(proto::SubsetMeasures::descriptor(), ":" + header_.subset(i).name(), i);
  }
  for (int i = 0; i < header_.input().group_size(); ++i) {
    add(proto::GroupMeasures::descriptor(), ":" + header_.input().group(i).name(), i);
  }
  filled_.resize(Row(arms(), 0, 0));
  values_.resize(filled_.size() * columns_.size());
}

bool Trace::Add(const proto::Record& record) {
  if (record.arm() >= arms() || record.replicate() >= replicates() || record.step() >= steps() ||
      record.subset_size() != header_.subset_size() ||
      record.group_size() != header_.input().group_size()) {
    return false;
  }
  const size_t row = Row(record.arm(), record.replicate(), record.step());
  if (filled_[row]) return false;
  filled_[row] = true;
  ++rows_;
  times_[record.step()] = record.time();
  size_t column = 0;
  const auto take = [&](const Message& measures) {
    const google::protobuf::Reflection& fields = *measures.GetReflection();
    for (int left = measures.GetDescriptor()->field_count(); left > 0; --left, ++column) {
      values_[row * columns_.size() + column] = ValueOf(fields, measures, columns_[column].field);
    }
  };
  take(record.measures());
  for (const Message& subset : record.subset()) take(subset);
  for (const Message& group : record.group()) take(group);
  return true;
}

bool Trace::IsCutShort(uint32_t step, size_t column) const {
  return times_[step] - header_.input().last_time() > every_ / 50 &&
         columns_[column].field->options().GetExtension(proto::foretells);
}

size_t Trace::ColumnOf(absl::string_view name) const {
  return std::ranges::find(columns_, name, &Column::name) - columns_.begin();
}

absl::StatusOr<proto::Header> ReadHeader(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageReader reader, MessageReader::Open(path));
  return TakeHeader(reader, path);
}

absl::StatusOr<Trace> ReadTrace(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageReader reader, MessageReader::Open(path));
  LINKLOOP_ASSIGN(const proto::Header header, TakeHeader(reader, path));
  // A row takes more than a byte, so this keeps a damaged header from asking for all memory.
  const proto::Scenario& scenario = header.scenario();
  if (std::cmp_less(std::filesystem::file_size(path) / header.steps() / scenario.replicates(),
                    scenario.arm_size())) {
    return reader.Damaged();
  }
  Trace trace(header);
  for (proto::Record record; true;) {
    LINKLOOP_ASSIGN(const bool more, reader.Read(record));
    if (!more && trace.complete()) return trace;
    if (!more || !trace.Add(record)) return reader.Damaged();
  }
}

absl::Status WriteTraceCsv(const Trace& trace, const std::filesystem::path& path) {
  const std::vector<Column>& columns = trace.columns();
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path));
  csv.Text("arm").Text("replicate").Text("step").Text("time");
  for (const Column& column : columns) csv.Text(column.name);
  csv.EndRow();
  for (uint32_t arm = 0; arm < trace.arms(); ++arm) {
    const std::string& name = trace.header().scenario().arm(static_cast<int>(arm)).name();
    for (uint32_t replicate = 0; replicate < trace.replicates(); ++replicate) {
      for (uint32_t step = 0; step < trace.steps(); ++step) {
        csv.Text(name).Count(replicate).Count(step).Instant(trace.time(step));
        for (size_t i = 0; i < columns.size(); ++i) {
          const double value = trace.at(arm, replicate, step, i);
          if (std::isnan(value)) {
            csv.Real(std::nullopt);
          } else if (columns[i].field->cpp_type() == Option::CPPTYPE_DOUBLE) {
            csv.Real(value);
          } else {
            csv.Count(static_cast<uint64_t>(value));
          }
        }
        csv.EndRow();
      }
    }
  }
  return csv.Close();
}

}  // namespace linkloop
