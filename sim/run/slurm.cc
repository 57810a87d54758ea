#include "sim/run/slurm.h"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "sim/input/byte_source.h"
#include "sim/output/figures.h"
#include "sim/output/folder_lock.h"
#include "sim/output/run_folder.h"
#include "sim/run/sbatch_options.h"
#include "sim/run/study.h"
#include "sim/scenario/scenario_file.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

// For a shell, to which they stay plain words.
std::string Words(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ", [](std::string* line, const std::string& word) {
    absl::StrAppend(line, "'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
  });
}

struct ShellResult {
  bool succeeded = false;
  std::string printed;
};

// What the command has to complain of goes to standard error.
ShellResult RunInShell(const std::string& command) {
  ShellResult result;
  // NOLINTNEXTLINE(bugprone-command-processor): the callers quote each word.
  std::FILE* const output = popen((command + " </dev/null").c_str(), "re");
  if (output == nullptr) return result;
  for (int byte = 0; (byte = std::fgetc(output)) != EOF;) result.printed += static_cast<char>(byte);
  result.succeeded = pclose(output) == 0;
  return result;
}

struct SlurmJob {
  std::string id;
  // The option that names its cluster, if sbatch chose one under --clusters.
  std::vector<std::string> cluster_option;
  bool failed = false;  // Only known if sbatch waited for it.
};

// sbatch --parsable prints "id" or "id;cluster". A site may print other lines around that.
std::optional<SlurmJob> FindJobIn(const std::string& printed) {
  std::optional<SlurmJob> job;
  for (const absl::string_view line : absl::StrSplit(printed, '\n')) {
    const auto [id, cluster] =
        std::pair<std::string, std::string>(absl::StrSplit(absl::StripAsciiWhitespace(line), ';'));
    if (id.empty() || !std::ranges::all_of(id, absl::ascii_isdigit)) continue;
    job.emplace().id = id;
    if (!cluster.empty()) job->cluster_option = {"--clusters=" + cluster};
  }
  return job;
}

// Of two values for an option, sbatch takes the later one, and either before one from an SBATCH_*
// variable. `unset` names the variables that must not reach it.
absl::StatusOr<SlurmJob> Sbatch(const std::string& unset,
                                std::initializer_list<std::vector<std::string>> options,
                                const fs::path& script, bool waits) {
  std::vector<std::string> words = {"sbatch", "--parsable", "--requeue", "--open-mode=append",
                                    "--chdir=" + script.parent_path().string()};
  for (const std::vector<std::string>& some : options)
    words.insert(words.end(), some.begin(), some.end());
  words.push_back(script);
  const auto [succeeded, printed] = RunInShell("unset " + unset + "; " + Words(words));
  std::optional<SlurmJob> job = FindJobIn(printed);
  if (!job || (!succeeded && !waits)) {
    std::string answer = absl::StrReplaceAll(printed, {{"\n", " "}});
    absl::RemoveExtraAsciiWhitespace(&answer);
    return Invalid("sbatch ", succeeded ? "gave no job id for " : "did not take ", script.string(),
                   answer.empty() ? "" : " (it printed: " + Printable(answer) + ")");
  }
  job->failed = !succeeded;
  return *std::move(job);
}

absl::StatusOr<SlurmJob> SubmitArray(const fs::path& folder, uint32_t shards, int threads,
                                     const SbatchOptions& options) {
  const std::string cores = absl::StrCat("--cpus-per-task=", std::max(threads, 1));
  absl::StatusOr<SlurmJob> array =
      Sbatch("SBATCH_WAIT", {{"--job-name=linkloop", cores, "--output=%a.log"}, options.for_array},
             folder / "shard.sh", /*waits=*/false);
  if (array.ok()) return array;
  constexpr uint32_t kDefaultMaxArraySize = 1001;
  return Invalid(
      array.status().message(),
      "; submit from a machine with Slurm, and give it what it asks for with --sbatch",
      shards > kDefaultMaxArraySize
          ? absl::StrCat(". --shards can be at most the cluster's MaxArraySize, which is ",
                         kDefaultMaxArraySize, " by default")
          : "");
}

// The merge runs after a failure too, to name the shards that are unfinished. If it is refused, the
// array is cancelled, so that submitting again does not run each shard twice at once.
absl::StatusOr<SlurmJob> SubmitMerge(const fs::path& folder, const SlurmJob& array,
                                     const SbatchOptions& options) {
  absl::StatusOr<SlurmJob> merge = Sbatch(
      "SBATCH_ARRAY_INX",
      {{"--job-name=linkloop-merge", "--dependency=afterany:" + array.id, "--output=merge.log"},
       options.for_merge,
       array.cluster_option},
      folder / "merge.sh", options.waits);
  if (merge.ok()) return merge;
  const bool cancelled =
      RunInShell("scancel " + Words(array.cluster_option) + " " + array.id).succeeded;
  return Invalid(merge.status().message(), ". The array of shards, job ", array.id,
                 cancelled
                     ? ", is cancelled; submit again with --resume"
                     : ", could not be cancelled; once it has ended, submit again with --resume");
}

// The merge replaces what `out` holds, and would join the old shards if all tasks refused them.
absl::Status CheckFolders(const proto::Scenario& scenario, StudyOptions study, uint32_t shards,
                          const fs::path& folder) {
  const bool resumes = study.resume;
  if (fs::exists(folder) && !resumes)
    return Invalid(folder.string(),
                   " is there already; add --resume to go on with its shards, or delete it");
  study.resume = resumes && !study.overwrite;
  LINKLOOP_TRY(CheckStudy(scenario, study));
  for (uint32_t index = 0; resumes && index < shards; ++index) {
    study.out = folder / absl::StrCat(index);
    if (!RunFolder(study.out).IsRun()) continue;
    study.resume = true;
    study.shard.emplace().set_index(index);
    study.shard->set_count(shards);
    return CheckStudy(scenario, study);
  }
  return absl::OkStatus();
}

absl::Status WriteScripts(const fs::path& folder, const StudyOptions& study,
                          const SlurmOptions& slurm) {
  // With exec, linkloop is the batch script's own process. So it gets the SIGTERM that ends the
  // job, and has KillWait to write its checkpoints. The earlier SIGTERM with which a pre-emption's
  // GraceTime starts goes only to job steps, so the task works on through that time.
  const std::string start = "#!/bin/sh\nexec " + Words(slurm.program);
  const std::string threads =
      study.threads > 0 ? absl::StrCat(study.threads) : R"("${SLURM_CPUS_PER_TASK:-1}")";
  LINKLOOP_TRY(WriteFile(
      folder / "shard.sh",
      absl::StrCat(
          start,
          R"( run scenario.txtpb --out "$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/)",
          slurm.shards, "\" \\\n  --resume --checkpoint-every ",
          FormatDuration(study.checkpoint_every), " --threads ", threads, "\n")));
  return WriteFile(folder / "merge.sh",
                   absl::StrCat(start, " merge $(seq 0 ", slurm.shards - 1, ") --overwrite --out ",
                                Words({folder.parent_path()}), "\n"));
}

}  // namespace

absl::StatusOr<SlurmJobs> Submit(const proto::Scenario& scenario, const StudyOptions& study,
                                 const SlurmOptions& slurm) {
  if (slurm.shards == 0 || slurm.shards > kMostShards)
    return Invalid("--shards is ", slurm.shards, "; it must be from 1 to ", kMostShards);
  if (absl::c_linear_search(scenario.input().events(), kStandardInput))
    return Invalid("a job cannot read standard input; save the log as a file");
  LINKLOOP_ASSIGN(const SbatchOptions options, DivideSbatchOptions(slurm.sbatch, slurm.shards));
  const fs::path folder = fs::weakly_canonical(fs::absolute(study.out)) / "shards";
  LINKLOOP_TRY(CheckFolders(scenario, study, slurm.shards, folder));
  LINKLOOP_ASSIGN(const FolderLock lock, FolderLock::Take(folder));
  LINKLOOP_TRY(WriteFile(folder / "scenario.txtpb", FormatScenario(Portable(scenario))));
  LINKLOOP_TRY(WriteScripts(folder, study, slurm));

  const absl::StatusOr<SlurmJob> array = SubmitArray(folder, slurm.shards, study.threads, options);
  if (!array.ok() && !study.resume) {
    for (const char* name : {"scenario.txtpb", "shard.sh", "merge.sh", FolderLock::kFile, ""})
      fs::remove(folder / name);
  }
  LINKLOOP_TRY(array.status());
  LINKLOOP_ASSIGN(const SlurmJob merge, SubmitMerge(folder, *array, options));
  const fs::path logs = options.output.empty() ? folder : folder / options.output;
  if (merge.failed) {
    return Invalid("the merge, job ", merge.id, ", failed; see its log and those of the shards in ",
                   logs.string());
  }
  return SlurmJobs{.array = array->id, .merge = merge.id, .logs = logs};
}

}  // namespace linkloop
