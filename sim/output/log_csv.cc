#include "sim/output/log_csv.h"

#include "core/status.h"
#include "sim/output/csv_writer.h"

namespace linkloop {

absl::Status WriteLogCsv(const EventLog& log, const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "source,target,time,type"));
  for (const Event& event : log.events) {
    csv.Text(log.ids[event.link.source]).Text(log.ids[event.link.target]);
    csv.Instant(event.time).Text(log.types[event.type]).EndRow();
  }
  return csv.Close();
}

absl::Status WriteGeneratedLog(const GeneratorOptions& options, const std::filesystem::path& path) {
  LINKLOOP_TRY(options.Check());
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "source,target,time,type,text"));
  LINKLOOP_TRY(Generate(options, [&](const GeneratedEvent& event) {
    csv.Count(event.link.source + 1).Count(event.link.target + 1).Count(event.time / kSecond);
    csv.Text(event.type).Text(event.text).EndRow();
    return csv.status();
  }));
  return csv.Close();
}

}  // namespace linkloop
