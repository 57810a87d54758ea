#include "sim/output/trace.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/match.h"
#include "core/status.h"
#include "proto/notes.pb.h"
#include "sim/scenario/clock.h"
#include "sim/scenario/options.h"

namespace linkloop {
namespace {

const Message& OwnerOf(const Column& column, const proto::Record& record) {
  if (column.is_of(proto::Measures::descriptor())) return record.measures();
  if (column.is_of(proto::SubsetMeasures::descriptor())) return record.subset(column.part);
  return record.group(column.part);
}

void TakeValues(const proto::Record& record, std::span<const Column> columns, double* values) {
  const Message* owner = nullptr;
  const google::protobuf::Reflection* fields = nullptr;
  for (const Column& column : columns) {
    if (owner == nullptr || column.field->index() == 0) {
      owner = &OwnerOf(column, record);
      fields = owner->GetReflection();
    }
    if (!fields->HasField(*owner, column.field)) {
      *values++ = std::numeric_limits<double>::quiet_NaN();
    } else if (column.field->cpp_type() == Option::CPPTYPE_DOUBLE) {
      *values++ = fields->GetDouble(*owner, column.field);
    } else {
      *values++ = static_cast<double>(fields->GetUInt64(*owner, column.field));
    }
  }
}

void WriteNames(std::span<const Column> columns, CsvWriter& csv) {
  csv.Text("arm").Text("replicate").Text("step").Text("time");
  for (const Column& column : columns) csv.Text(column.name);
  csv.EndRow();
}

void WriteValues(std::span<const Column> columns, const double* values, CsvWriter& csv) {
  for (const Column& column : columns) {
    const double value = *values++;
    if (std::isnan(value)) {
      csv.Real(std::nullopt);
    } else if (column.field->cpp_type() == Option::CPPTYPE_DOUBLE) {
      csv.Real(value);
    } else {
      csv.Count(static_cast<uint64_t>(value));
    }
  }
  csv.EndRow();
}

std::vector<Column> ColumnsOf(const proto::Header& header) {
  std::vector<Column> columns;
  const auto add = [&](const google::protobuf::Descriptor* measures, absl::string_view suffix,
                       int part) {
    for (const Option* field : OptionsOf(*measures)) {
      columns.push_back({absl::StrCat(field->name(), suffix), field, part});
    }
  };
  add(proto::Measures::descriptor(), "", 0);
  for (int i = 0; i < header.subset_size(); ++i) {
    add(proto::SubsetMeasures::descriptor(), ":" + header.subset(i).name(), i);
  }
  // A stream's run has all the groups of the table, since any may yet get a user.
  for (int i = 0; i < header.input().group_size(); ++i) {
    const proto::InputSummary::Group& group = header.input().group(i);
    if (group.users() > 0 || header.following())
      add(proto::GroupMeasures::descriptor(), ":" + group.name(), i);
  }
  return columns;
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
      columns_(ColumnsOf(header_)),
      times_(steps()),
      values_(Row(arms(), 0, 0) * columns_.size()),
      every_(ParseDuration("", header_.scenario().every()).value_or(0)) {}

void Trace::Add(const proto::Record& record) {
  if (record.arm() >= arms() || record.replicate() >= replicates() || record.step() >= steps())
    return;
  times_[record.step()] = record.time();
  TakeValues(record, columns_,
             &values_[Row(record.arm(), record.replicate(), record.step()) * columns_.size()]);
}

bool Trace::IsCutShort(uint32_t step, size_t column) const {
  return !CoversRound(header_.input().last_time(), times_[step], every_) &&
         columns_[column].field->options().GetExtension(proto::foretells);
}

size_t Trace::ColumnOf(absl::string_view name) const {
  return std::ranges::find(columns_, name, &Column::name) - columns_.begin();
}

absl::Status WriteTraceCsv(const Trace& trace, const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path));
  WriteNames(trace.columns(), csv);
  for (uint32_t arm = 0; arm < trace.arms(); ++arm) {
    const std::string& name = trace.header().scenario().arm(static_cast<int>(arm)).name();
    for (uint32_t replicate = 0; replicate < trace.replicates(); ++replicate) {
      for (uint32_t step = 0; step < trace.steps(); ++step) {
        csv.Text(name).Count(replicate).Count(step).Instant(trace.time(step));
        WriteValues(trace.columns(), &trace.at(arm, replicate, step, 0), csv);
      }
    }
  }
  return csv.Close();
}

LiveTraceCsv::LiveTraceCsv(const proto::Header& header, OutputFile file)
    : scenario_(header.scenario()), columns_(ColumnsOf(header)), csv_(std::move(file)) {
  WriteNames(columns_, csv_);
}

void LiveTraceCsv::Add(const proto::Record& record) {
  std::vector<double> values(columns_.size());
  TakeValues(record, columns_, values.data());
  csv_.Text(scenario_.arm(static_cast<int>(record.arm())).name());
  csv_.Count(record.replicate()).Count(record.step()).Instant(record.time());
  WriteValues(columns_, values.data(), csv_);
}

}  // namespace linkloop
