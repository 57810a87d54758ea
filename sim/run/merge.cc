#include "sim/run/merge.h"

#include <algorithm>
#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "core/status.h"
#include "sim/output/figures.h"
#include "sim/output/folder_lock.h"
#include "sim/output/journal.h"
#include "sim/output/replacement.h"
#include "sim/output/results.h"
#include "sim/output/trace_reader.h"
#include "sim/run/same_scenario.h"
#include "sim/scenario/scenario_file.h"
#include "sim/stop.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

struct Shard {
  std::string name() const { return root.root().string(); }
  const proto::Header::Shard& place() const { return headers.front().shard(); }

  RunFolder root;
  std::vector<RunFolder> studies;  // The root alone, unless it has several.
  std::vector<proto::Header> headers;
};

// Such as "0, 3 and 4", or the first of very many.
std::string Some(std::vector<std::string> names) {
  constexpr size_t kNamed = 12;
  if (const size_t count = names.size(); count > kNamed) {
    names.resize(kNamed);
    names.push_back(absl::StrCat(count - kNamed, " more"));
  }
  return Listed(names);
}

// It has no headers if it is unfinished.
absl::StatusOr<Shard> ReadShard(const fs::path& path) {
  Shard shard = {RunFolder(path), RunFolder(path).Studies(), {}};
  if (shard.studies.empty()) shard.studies = {shard.root};
  if (shard.root.BegunStudies().size() < shard.studies.size()) return shard;
  std::vector<proto::Header> headers;
  for (const RunFolder& study : shard.studies) {
    if (!fs::exists(study.trace())) return shard;
    LINKLOOP_ASSIGN(TraceReader trace, TraceReader::Open(study.trace()));
    if (!trace.header().has_shard())
      return Invalid(shard.name(),
                     " is a whole run, not a --shard; to compare runs, use linkloop report");
    LINKLOOP_TRY(trace.CountRows());
    const auto has_journal = [&](std::optional<Unit> unit) {
      return EndsOfSteps(study, trace.header(), unit).size() == trace.header().steps();
    };
    if (!trace.finished() || !has_journal(std::nullopt) ||
        !std::ranges::all_of(UnitsOf(trace.header()), has_journal))
      return shard;
    headers.push_back(trace.header());
  }
  shard.headers = std::move(headers);
  return shard;
}

// Empty if they are parts of one run.
std::string Mismatch(const Shard& first, const Shard& other) {
  if (other.place().count() != first.place().count())
    return absl::StrCat("it is one of ", other.place().count(), " shards, not of ",
                        first.place().count());
  if (!std::ranges::equal(first.headers, other.headers, {}, &proto::Header::study,
                          &proto::Header::study))
    return "it has other sweeps or variants";
  for (size_t study = 0; study < first.headers.size(); ++study) {
    const proto::Header& a = first.headers[study];
    const proto::Header& b = other.headers[study];
    if (a.program_version() != b.program_version())
      return absl::StrCat("it is from linkloop ", b.program_version(), ", not ",
                          a.program_version());
    if (a.build() != b.build())
      return absl::StrCat("it is from the build ", b.build(), " of linkloop, not ", a.build());
    if (const std::string difference = DescribeDifference(b.scenario(), a.scenario());
        !difference.empty())
      return "it has " + difference;
    if (!absl::c_equal(a.events_hash(), b.events_hash()))
      return "it ran on other events, text, groups or features";
  }
  return "";
}

absl::StatusOr<std::vector<Shard>> ReadShards(std::span<const fs::path> paths) {
  std::vector<Shard> shards;
  std::vector<std::string> unfinished;
  for (const fs::path& path : paths) {
    LINKLOOP_ASSIGN(Shard shard, ReadShard(path));
    if (shard.headers.empty()) {
      unfinished.push_back(shard.name());
    } else {
      shards.push_back(std::move(shard));
    }
  }
  if (!unfinished.empty())
    return Invalid("these shards are missing, damaged or unfinished: ", Some(unfinished),
                   "; run each with its --shard and --resume");
  std::map<uint32_t, const Shard*> by_index;
  for (const Shard& shard : shards) {
    if (const std::string mismatch = Mismatch(shards.front(), shard); !mismatch.empty()) {
      return Invalid(shard.name(), " is not part of the same run as ", shards.front().name(), ": ",
                     mismatch);
    }
    const auto [known, is_new] = by_index.emplace(shard.place().index(), &shard);
    if (!is_new)
      return Invalid("shard ", known->first, "/", shard.place().count(), " is repeated, in ",
                     known->second->name(), " and ", shard.name(), "; name one of them");
  }
  std::vector<std::string> missing;
  for (uint32_t index = 0, count = shards.front().place().count(); index < count; ++index) {
    if (!by_index.contains(index)) missing.push_back(absl::StrCat(index, "/", count));
  }
  if (missing.empty()) return shards;
  return Invalid(missing.size() == 1 ? "shard " : "shards ", Some(missing),
                 missing.size() == 1 ? " is" : " are", " missing; name the folders of all");
}

absl::Status Copy(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
  return error ? Invalid("cannot copy ", from.string(), " to ", to.string(), ": ", error.message())
               : CheckStop();
}

absl::Status MergeStudy(std::span<const Shard> shards, size_t study, const RunFolder& folder) {
  proto::Header header = shards.front().headers[study];
  header.clear_shard();
  for (const Shard& shard : shards) {
    for (const std::string& kind : shard.headers[study].processor()) {
      if (!absl::c_linear_search(header.processor(), kind)) header.add_processor(kind);
    }
  }
  LINKLOOP_TRY(folder.Prepare());
  LINKLOOP_ASSIGN(OutputFile trace, OutputFile::Create(folder.trace()));
  WriteMessage(header, trace);
  for (const Shard& shard : shards) {
    LINKLOOP_ASSIGN(TraceReader rows, TraceReader::Open(shard.studies[study].trace()));
    LINKLOOP_TRY(rows.ForEach([&](const proto::Record& record) { WriteMessage(record, trace); }));
  }
  LINKLOOP_TRY(trace.Close());
  // Unlike the header, the shard's own file finds a log that was moved together with it.
  const auto own_file = ReadScenario(shards.front().studies[study].scenario());
  const bool unedited = own_file.ok() && DescribeDifference(*own_file, header.scenario()).empty();
  LINKLOOP_TRY(folder.WriteScenario(unedited ? *own_file : header.scenario()));
  LINKLOOP_TRY(Copy(shards.front().studies[study].organic_journal(), folder.organic_journal()));
  for (const Shard& shard : shards) {
    const RunFolder& own = shard.studies[study];
    for (const auto [arm, replicate] : UnitsOf(shard.headers[study])) {
      LINKLOOP_TRY(Copy(own.journal(arm, replicate), folder.journal(arm, replicate)));
      const fs::path checkpoint = own.checkpoint(arm, replicate, /*closed=*/true);
      if (fs::exists(checkpoint))
        LINKLOOP_TRY(Copy(checkpoint, folder.checkpoint(arm, replicate, /*closed=*/true)));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Results> MergeStudies(std::span<const Shard> shards, const RunFolder& root,
                                     std::span<const RunFolder> folders) {
  if (shards.front().headers.front().has_study()) {
    LINKLOOP_TRY(root.List(folders, folders.size()));
    LINKLOOP_ASSIGN(const proto::Scenario sweep, ReadScenario(shards.front().root.scenario()));
    LINKLOOP_TRY(root.WriteScenario(sweep));
  }
  ResultWriter results(root);
  for (size_t study = 0; study < folders.size(); ++study) {
    LINKLOOP_TRY(MergeStudy(shards, study, folders[study]));
    LINKLOOP_TRY(results.Add(folders[study]));
  }
  return results.Finish();
}

}  // namespace

absl::StatusOr<Results> Merge(const MergeOptions& options) {
  if (options.shards.empty())
    return Invalid("there is nothing to merge; name the folders of the shards");
  LINKLOOP_ASSIGN(const std::vector<Shard> shards, ReadShards(options.shards));
  const Shard& first = shards.front();
  const RunFolder root(options.out);
  std::vector<fs::path> inputs = FilesOf(first.headers.front().scenario());
  for (const Shard& shard : shards) {
    for (const RunFolder& study : shard.studies) inputs.push_back(study.trace());
  }
  const bool several = first.headers.front().has_study();
  std::vector<RunFolder> folders;
  folders.reserve(first.headers.size());
  for (const proto::Header& header : first.headers)
    folders.push_back(several ? root.ForStudy(folders.size(), header.study()) : root);

  const bool has_groups = std::ranges::any_of(
      first.headers, [](const proto::Header& header) { return !header.input().group().empty(); });
  LINKLOOP_TRY(root.CheckAvailable(folders, has_groups, /*overwrite=*/true, inputs));
  LINKLOOP_ASSIGN(const FolderLock lock, FolderLock::Take(root.root()));
  if (root.IsRun() && !options.overwrite)
    return Invalid(root.root().string(),
                   " already holds a run; choose another --out, or add --overwrite to replace it");
  Replacement replacement(root);
  LINKLOOP_TRY(replacement.Begin());
  absl::StatusOr<Results> results = MergeStudies(shards, root, folders);
  LINKLOOP_TRY(results.ok() ? replacement.Succeed() : replacement.Fail(results.status()));
  return results;
}

}  // namespace linkloop
