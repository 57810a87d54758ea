#include "sim/output/export.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "core/spelling.h"
#include "core/status.h"
#include "sim/output/csv_writer.h"
#include "sim/output/journal.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

absl::Status WriteGraph(const JournalState& organic, const JournalState& arm,
                        const fs::path& path) {
  std::vector<std::tuple<Time, Link, bool>> links;
  for (const auto& [link, time] : organic.links) links.emplace_back(time, link, true);
  for (const auto& [link, time] : arm.links) links.emplace_back(time, link, false);
  std::ranges::sort(links);
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "source,target,origin,time"));
  for (const auto& [time, link, is_organic] : links) {
    csv.Text(organic.ids[link.source]).Text(organic.ids[link.target]);
    csv.Text(is_organic ? "organic" : "recommended").Instant(time).EndRow();
  }
  return csv.Close();
}

absl::Status WriteCommunities(const UserIds& ids, const JournalState& arm, const fs::path& path) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "user,community"));
  for (UserId user = 0; user < ids.size(); ++user)
    csv.Text(ids[user]).Count(arm.labels[user]).EndRow();
  return csv.Close();
}

absl::Status WriteLists(const UserIds& ids, const JournalState& arm, const fs::path& path) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path, "user,rank,candidate,score,accepted"));
  for (const Suggestion& entry : arm.lists) {
    csv.Text(ids[entry.link.source]).Count(entry.rank).Text(ids[entry.link.target]);
    csv.Real(entry.score).Count(entry.accepted ? 1 : 0).EndRow();
  }
  return csv.Close();
}

absl::Status CheckDestinations(const ExportOptions& options, const proto::Scenario& scenario) {
  std::set<fs::path> seen;
  for (const fs::path& path : {options.graph, options.communities, options.recommendations}) {
    if (path.empty()) continue;
    LINKLOOP_TRY(RunFolder::CheckDestination(path, scenario.input().events()));
    if (!seen.insert(fs::absolute(path).lexically_normal()).second) {
      return Invalid(path.string(), " is named twice; give each table its own file");
    }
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
  LINKLOOP_ASSIGN(const proto::Header header, ReadHeader(folder.trace()));
  const proto::Scenario& scenario = header.scenario();
  std::vector<std::string> names;
  for (const proto::Arm& arm : scenario.arm()) names.push_back(arm.name());
  const size_t index = std::ranges::find(names, options.arm) - names.begin();
  if (index == names.size()) return UnknownName("arm", options.arm, names);
  if (options.replicate >= scenario.replicates()) {
    return Invalid("--replicate is ", options.replicate, "; this run has 0 to ",
                   scenario.replicates() - 1);
  }
  const uint32_t step = options.step.value_or(header.steps() - 1);
  if (step >= header.steps()) {
    return Invalid("--step is ", step, "; this run has 0 to ", header.steps() - 1);
  }
  LINKLOOP_TRY(CheckDestinations(options, scenario));

  LINKLOOP_ASSIGN(const JournalState organic, ReplayJournal(folder.organic_journal(), step, 0));
  const UserIds& ids = organic.ids;
  LINKLOOP_ASSIGN(const JournalState arm,
                  ReplayJournal(folder.journal(index, options.replicate), step, ids.size()));
  if (!options.graph.empty()) LINKLOOP_TRY(WriteGraph(organic, arm, options.graph));
  if (!options.communities.empty()) LINKLOOP_TRY(WriteCommunities(ids, arm, options.communities));
  if (!options.recommendations.empty()) LINKLOOP_TRY(WriteLists(ids, arm, options.recommendations));
  if (options.recommendations.empty() || !arm.lists.empty()) return "";
  return absl::StrCat("Step ", step, " of ", options.arm, " showed no lists. ",
                      index == 0 ? "The control never does, so choose an --arm"
                                 : "Rounds fall at step 1 and then every " + scenario.every(),
                      ".\n");
}

}  // namespace linkloop
