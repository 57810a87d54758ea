#include "sim/output/run_folder.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/status.h"
#include "sim/output/folder_lock.h"
#include "sim/output/output_file.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

// Opens the list of studies, which tells it from a user's file of that name.
constexpr const char* kListHeading = "# The folders of this linkloop run's studies";

constexpr const char* kNotBegun = "# Not yet begun";

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) return false;
  const fs::path way = fs::relative(fs::absolute(path), folder, ignored);
  return !way.empty() && *way.begin() != "..";
}

bool SuitsFolder(char c) { return absl::ascii_isalnum(c) || absl::StrContains("=._-", c); }

}  // namespace

fs::path RunFolder::journal(uint32_t arm, uint32_t replicate) const {
  return journals() / absl::StrCat("arm-", arm, "-replicate-", replicate, ".pb");
}

fs::path RunFolder::checkpoint(uint32_t arm, uint32_t replicate, bool closed) const {
  return checkpoints() /
         absl::StrCat("arm-", arm, "-replicate-", replicate, closed ? "" : "-beyond", ".pb");
}

RunFolder RunFolder::ForStudy(size_t index, const std::string& name) const {
  std::string folder = absl::StrCat(index + 1, "-", name.substr(0, 80));
  std::ranges::replace_if(folder, std::not_fn(SuitsFolder), '-');
  return RunFolder(root_ / folder);
}

std::vector<RunFolder> RunFolder::Listed(bool only_begun) const {
  std::ifstream list(study_list());
  std::vector<RunFolder> studies;
  std::string line;
  if (!std::getline(list, line) || line != kListHeading) return {};
  while (std::getline(list, line)) {
    if (only_begun && line == kNotBegun) break;
    if (line.empty() || !absl::ascii_isdigit(line.front()) ||
        !std::ranges::all_of(line, SuitsFolder))
      continue;
    studies.emplace_back(root_ / line);
  }
  return studies;
}

std::vector<RunFolder> RunFolder::BegunStudies() const {
  std::vector<RunFolder> studies = Listed(/*only_begun=*/true);
  if (!studies.empty()) return studies;
  return {Studies().empty() ? *this : Studies().front()};
}

bool RunFolder::IsRun() const { return Exists(trace()) || !Studies().empty(); }

// The trace or list goes last, so that what an interrupted --overwrite leaves is still a run.
std::vector<fs::path> RunFolder::ExistingFiles() const {
  std::vector<Path> files = {trace_csv(), summary_csv(), mixing_csv(),
                             scenario(),  report(),      organic_journal()};
  std::error_code ignored;
  for (const Path& folder : {journals(), checkpoints()}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      const std::string name = entry.path().filename();
      if ((name.starts_with("arm-") && name.ends_with(".pb")) ||
          (name.starts_with(".arm-") && name.ends_with(".pb.part")))
        files.push_back(entry);
    }
  }
  const std::vector<RunFolder> studies = Studies();
  for (const RunFolder& study : studies) {
    if (Exists(study.trace())) std::ranges::copy(study.ExistingFiles(), std::back_inserter(files));
  }
  files.push_back(studies.empty() ? trace() : study_list());
  std::erase_if(files, std::not_fn(Exists));
  return files;
}

bool RunFolder::Holds(const Path& path) const {
  return std::ranges::any_of(ExistingFiles(),
                             [&](const Path& file) { return SameFile(file, path); });
}

absl::Status RunFolder::CheckDestination(const Path& path, std::span<const Path> inputs) {
  if (std::ranges::any_of(inputs, [&](const Path& input) { return SameFile(path, input); })) {
    return Invalid(path.string(), " is the log itself, or another input; name another file");
  }
  std::error_code ignored;
  const Path folder = fs::weakly_canonical(path, ignored).parent_path();
  for (const RunFolder& run : {RunFolder(folder), RunFolder(folder.parent_path())}) {
    if (run.IsRun() && run.Holds(path)) {
      return Invalid(path.string(), " belongs to a run; name another file");
    }
  }
  return absl::OkStatus();
}

absl::Status RunFolder::CheckAvailable(bool overwrite, std::span<const Path> inputs) const {
  if (root_.empty()) return Invalid("there is no folder for the results; name one with --out");
  std::error_code ignored;
  if (fs::exists(root_, ignored) && !fs::is_directory(root_, ignored)) {
    return Invalid("--out is ", root_.string(), ", which is a file; it must be a folder");
  }
  Path nearest = fs::absolute(root_, ignored);
  while (!Exists(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (access(nearest.c_str(), W_OK) != 0) return CannotWrite(root_);
  for (const Path& input : inputs) {
    if (IsWithin(root_, input))
      return Invalid("--out lies in the folder ", input.string(),
                     ", so the results would be read as events; choose another");
    if (!Holds(input)) continue;
    return Invalid("the results would replace the input ", input.string(),
                   "; choose another --out");
  }
  const std::vector<Path> files = ExistingFiles();
  if (!files.empty() && !IsRun()) {
    return Invalid(files.front().string(), " is not from a run, and would be replaced; ",
                   "choose another --out");
  }
  if (!files.empty() && !overwrite) {
    return Invalid(root_.string(), " already holds a run; choose another --out, or add ",
                   "--resume to go on with it or --overwrite to replace it");
  }
  return absl::OkStatus();
}

absl::Status RunFolder::Clear() const {
  const std::vector<RunFolder> studies = Studies();
  std::error_code error;
  for (const Path& file : ExistingFiles()) {
    if (fs::remove(file, error); error)
      return Invalid("cannot remove ", file.string(), ": ", error.message());
  }
  for (const RunFolder& study : studies) {
    for (const Path& rest :
         {study.journals(), study.checkpoints(), study.root_ / FolderLock::kFile, study.root_})
      fs::remove(rest, error);  // If it is empty.
  }
  return absl::OkStatus();
}

absl::Status RunFolder::Prepare() const {
  for (const Path& folder : {journals(), checkpoints()}) {
    std::error_code error;
    if (fs::create_directories(folder, error); error) return CannotWrite(root_, error);
  }
  return absl::OkStatus();
}

absl::Status RunFolder::List(std::span<const RunFolder> studies, size_t begun) const {
  if (Exists(study_list()) && Studies().empty()) {
    return Invalid(study_list().string(),
                   " is not from a run, and would be replaced; choose another --out");
  }
  LINKLOOP_ASSIGN(OutputFile list, OutputFile::Create(study_list()));
  list.Write(absl::StrCat(kListHeading, "\n"));
  for (size_t index = 0; index < studies.size(); ++index) {
    if (index == begun) list.Write(absl::StrCat(kNotBegun, "\n"));
    list.Write(studies[index].root_.filename().string() + "\n");
  }
  return list.Close();
}

}  // namespace linkloop
