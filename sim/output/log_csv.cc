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

absl::Status WriteGeneratedLog(const proto::Generator& options, const std::filesystem::path& path,
                               const std::filesystem::path& groups) {
  LINKLOOP_TRY(CheckGenerator(options));
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "source,target,time,type,text"));
  const auto write = [&](const GeneratedEvent& event) {
    csv.Text(GeneratedName(event.link.source)).Text(GeneratedName(event.link.target));
    csv.Count(event.time / kSecond).Text(event.type).Text(event.text).EndRow();
    return csv.status();
  };
  LINKLOOP_ASSIGN(const std::vector<uint32_t> communities, Generate(options, write));
  LINKLOOP_TRY(csv.Close());
  if (groups.empty()) return absl::OkStatus();
  LINKLOOP_ASSIGN(csv, CsvWriter::Create(groups, "user,group"));
  for (UserId user = 0; user < communities.size(); ++user) {
    csv.Text(GeneratedName(user)).Text(GeneratedName(communities[user])).EndRow();
  }
  return csv.Close();
}

}  // namespace linkloop
