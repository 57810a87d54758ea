#include "sim/output/export.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/status.h"
#include "sim/output/csv_writer.h"
#include "sim/output/graph_xml.h"
#include "sim/output/run_folder.h"
#include "sim/output/snapshot.h"
#include "sim/output/trace.h"
#include "sim/scenario/plan.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

absl::Status WriteGraph(const Snapshot& snapshot, const fs::path& path) {
  const fs::path name = absl::AsciiStrToLower(path.string());
  const fs::path format = (name.extension() == ".gz" ? name.stem() : name).extension();
  if (format == ".gexf") return WriteGexf(snapshot, path);
  if (format == ".graphml") return WriteGraphMl(snapshot, path);
  const UserIds& ids = snapshot.population.ids;
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "source,target,origin,time"));
  for (const auto& [time, link, origin] : snapshot.links) {
    csv.Text(ids[link.source]).Text(ids[link.target]).Text(origin).Instant(time).EndRow();
  }
  return csv.Close();
}

absl::Status WriteCommunities(const Snapshot& snapshot, const fs::path& path) {
  const UserIds& ids = snapshot.population.ids;
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "user,community"));
  for (UserId user = 0; user < ids.size(); ++user)
    csv.Text(ids[user]).Count(snapshot.labels[user]).EndRow();
  return csv.Close();
}

absl::Status WriteLists(const Snapshot& snapshot, const fs::path& path) {
  const UserIds& ids = snapshot.population.ids;
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "user,rank,candidate,score,accepted"));
  for (const Suggestion& entry : snapshot.lists) {
    csv.Text(ids[entry.link.source]).Count(entry.rank).Text(ids[entry.link.target]);
    csv.Real(entry.score).Count(entry.accepted ? 1 : 0).EndRow();
  }
  return csv.Close();
}

absl::Status CheckDestinations(const ExportOptions& options, const proto::Scenario& scenario) {
  std::vector<fs::path> seen;
  for (const fs::path& path : {options.graph, options.communities, options.recommendations}) {
    if (path.empty()) continue;
    LINKLOOP_TRY(RunFolder::CheckDestination(path, FilesOf(scenario)));
    if (std::ranges::any_of(seen, [&](const fs::path& other) { return SameFile(path, other); })) {
      return Invalid(path.string(), " is named twice; give each table its own file");
    }
    seen.push_back(path);
  }
  if (seen.empty()) {
    return Invalid("there is nothing to export; give --graph, --communities or --recommendations");
  }
  if (!options.recommendations.empty() && !scenario.keep_lists()) {
    return Invalid("this run did not store its lists; run it again with --keep-lists");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> Export(const ExportOptions& options) {
  const RunFolder folder(options.run);
  if (const std::vector<RunFolder> studies = folder.Studies(); !studies.empty()) {
    return Invalid(options.run.string(), " holds several studies; name one, such as ",
                   studies.front().root().string());
  }
  LINKLOOP_ASSIGN(const proto::Header header, ReadHeader(folder.trace()));
  const proto::Scenario& scenario = header.scenario();
  LINKLOOP_ASSIGN(const uint32_t index, FindArm(scenario, options.arm));
  if (options.replicate >= scenario.replicates()) {
    return Invalid("--replicate is ", options.replicate, "; this run has 0 to ",
                   scenario.replicates() - 1);
  }
  const uint32_t step = options.step.value_or(header.steps() - 1);
  if (step >= header.steps()) {
    return Invalid("--step is ", step, "; this run has 0 to ", header.steps() - 1);
  }
  LINKLOOP_TRY(CheckDestinations(options, scenario));

  LINKLOOP_ASSIGN(const Snapshot snapshot,
                  ReadSnapshot(folder, header, index, options.replicate, step));
  if (!options.graph.empty()) LINKLOOP_TRY(WriteGraph(snapshot, options.graph));
  if (!options.communities.empty()) LINKLOOP_TRY(WriteCommunities(snapshot, options.communities));
  if (!options.recommendations.empty()) LINKLOOP_TRY(WriteLists(snapshot, options.recommendations));
  if (options.recommendations.empty() || !snapshot.lists.empty()) return "";
  return absl::StrCat("Step ", step, " of ", options.arm, " showed no lists. ",
                      index == 0 ? "The control never does, so choose an --arm"
                                 : "Rounds fall at step 1 and then every " + scenario.every(),
                      ".\n");
}

}  // namespace linkloop
