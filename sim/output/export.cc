#include "sim/output/export.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/status.h"
#include "sim/output/csv_writer.h"
#include "sim/output/graph_xml.h"
#include "sim/output/run_folder.h"
#include "sim/output/snapshot.h"
#include "sim/output/trace_reader.h"
#include "sim/scenario/plan.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<CsvWriter> CreateTable(const Snapshot& snapshot, const fs::path& path,
                                      absl::string_view columns, absl::string_view of_handles) {
  return CsvWriter::Create(
      path, absl::StrCat(columns, snapshot.population.handles.any() ? of_handles : ""));
}

absl::Status WriteGraph(const Snapshot& snapshot, const fs::path& path) {
  const fs::path name = absl::AsciiStrToLower(path.string());
  const fs::path format = (name.extension() == ".gz" ? name.stem() : name).extension();
  if (format == ".gexf") return WriteGexf(snapshot, path);
  if (format == ".graphml") return WriteGraphMl(snapshot, path);
  const UserIds& ids = snapshot.population.ids;
  LINKLOOP_ASSIGN(CsvWriter csv, CreateTable(snapshot, path, "source,target,origin,time",
                                             ",source_handle,target_handle"));
  for (const auto& [time, link, origin] : snapshot.links) {
    csv.Text(ids[link.source]).Text(ids[link.target]).Text(origin).Instant(time);
    csv.HandlesOf(snapshot.population.handles, {link.source, link.target}).EndRow();
  }
  return csv.Close();
}

absl::Status WriteCommunities(const Snapshot& snapshot, const fs::path& path) {
  const UserIds& ids = snapshot.population.ids;
  LINKLOOP_ASSIGN(CsvWriter csv, CreateTable(snapshot, path, "user,community", ",handle"));
  for (UserId user = 0; user < ids.size(); ++user)
    csv.Text(ids[user])
        .Count(snapshot.labels[user])
        .HandlesOf(snapshot.population.handles, {user})
        .EndRow();
  return csv.Close();
}

absl::Status WriteLists(const Snapshot& snapshot, const fs::path& path) {
  const UserIds& ids = snapshot.population.ids;
  LINKLOOP_ASSIGN(CsvWriter csv, CreateTable(snapshot, path, "user,rank,candidate,score,accepted",
                                             ",user_handle,candidate_handle"));
  for (const Suggestion& entry : snapshot.lists) {
    csv.Text(ids[entry.link.source]).Count(entry.rank).Text(ids[entry.link.target]);
    csv.Real(entry.score).Count(entry.accepted ? 1 : 0);
    csv.HandlesOf(snapshot.population.handles, {entry.link.source, entry.link.target}).EndRow();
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
  LINKLOOP_ASSIGN(TraceReader trace, TraceReader::Open(folder.trace()));
  LINKLOOP_TRY(trace.CountRows());
  const proto::Header& header = trace.header();
  const proto::Scenario& scenario = header.scenario();
  LINKLOOP_ASSIGN(const uint32_t index, FindArm(scenario, options.arm));
  if (options.replicate >= scenario.replicates()) {
    return Invalid("--replicate is ", options.replicate, "; this run has 0 to ",
                   scenario.replicates() - 1);
  }
  const uint32_t steps = trace.rows({index, options.replicate});
  if (steps == 0) {
    return Invalid(options.run.string(), " has no step of that arm and replicate; ",
                   header.has_shard() ? "it is a shard" : "it is unfinished");
  }
  const uint32_t step = options.step.value_or(steps - 1);
  const bool whole = steps == header.steps();
  if (step >= steps)
    return Invalid("--step is ", step, "; this run has 0 to ", steps - 1, whole ? "" : " so far");
  LINKLOOP_TRY(CheckDestinations(options, scenario));

  LINKLOOP_ASSIGN(const Snapshot snapshot,
                  ReadSnapshot(folder, header, index, options.replicate, step));
  if (!options.graph.empty()) LINKLOOP_TRY(WriteGraph(snapshot, options.graph));
  if (!options.communities.empty()) LINKLOOP_TRY(WriteCommunities(snapshot, options.communities));
  if (!options.recommendations.empty()) LINKLOOP_TRY(WriteLists(snapshot, options.recommendations));
  if (!whole && !options.step)
    return absl::StrCat("The run is unfinished. This is step ", step, ".\n");
  if (options.recommendations.empty() || !snapshot.lists.empty()) return "";
  return absl::StrCat("Step ", step, " of ", options.arm, " showed no lists. ",
                      index == 0 ? "The control never does, so choose an --arm"
                                 : "Rounds fall at step 1 and then every " + scenario.every(),
                      ".\n");
}

}  // namespace linkloop
