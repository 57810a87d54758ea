#include "sim/run/slurm.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/status.h"
#include "sim/input/byte_source.h"
#include "sim/output/folder_lock.h"
#include "sim/output/run_folder.h"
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

// Returns the job's id. What sbatch has to complain of goes to standard error.
absl::StatusOr<std::string> Sbatch(std::vector<std::string> arguments, const SlurmOptions& slurm,
                                   const fs::path& script) {
  arguments.insert(arguments.begin(), {"sbatch", "--parsable", "--requeue", "--open-mode=append",
                                       "--chdir=" + script.parent_path().string()});
  arguments.insert(arguments.end(), slurm.sbatch.begin(), slurm.sbatch.end());
  arguments.push_back(script);
  // NOLINTNEXTLINE(bugprone-command-processor): each word is quoted.
  std::FILE* const answer = popen(Words(arguments).c_str(), "re");
  std::array<char, 256> line{};
  const bool read = answer != nullptr && std::fgets(line.data(), line.size(), answer) != nullptr;
  if (answer == nullptr || pclose(answer) != 0 || !read || !absl::ascii_isdigit(line[0])) {
    return Invalid(
        "sbatch did not take ", script.string(),
        "; submit from a machine with Slurm, and give it what it asks for with --sbatch");
  }
  return std::string(line.begin(), std::ranges::find_if_not(line, absl::ascii_isdigit));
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
  // With exec, the signal that comes before a pre-emption reaches linkloop itself.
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
  const fs::path folder = fs::weakly_canonical(fs::absolute(study.out)) / "shards";
  LINKLOOP_TRY(CheckFolders(scenario, study, slurm.shards, folder));
  LINKLOOP_ASSIGN(const FolderLock lock, FolderLock::Take(folder));
  LINKLOOP_TRY(WriteFile(folder / "scenario.txtpb", FormatScenario(Portable(scenario))));
  LINKLOOP_TRY(WriteScripts(folder, study, slurm));

  SlurmJobs jobs = {.array = "", .merge = "", .folder = folder};
  const std::string cores = absl::StrCat("--cpus-per-task=", std::max(study.threads, 1));
  const absl::StatusOr<std::string> array =
      Sbatch({"--job-name=linkloop", absl::StrCat("--array=0-", slurm.shards - 1), cores,
              "--output=%a.log"},
             slurm, folder / "shard.sh");
  if (!array.ok() && !study.resume) {
    for (const char* name : {"scenario.txtpb", "shard.sh", "merge.sh", FolderLock::kFile, ""})
      fs::remove(folder / name);
  }
  LINKLOOP_ASSIGN(jobs.array, array);
  // It runs after a failure too, to name the shards that are unfinished.
  LINKLOOP_ASSIGN(jobs.merge, Sbatch({"--job-name=linkloop-merge",
                                      "--dependency=afterany:" + jobs.array, "--output=merge.log"},
                                     slurm, folder / "merge.sh"));
  return jobs;
}

}  // namespace linkloop
