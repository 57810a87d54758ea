#include "sim/output/run_folder.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/status.h"
#include "sim/output/folder_lock.h"
#include "sim/output/output_file.h"
#include "sim/output/trace_reader.h"
#include "sim/scenario/scenario_file.h"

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

// The files here that have the name of one that such a run writes. The trace or list comes last, so
// that what an interrupted removal leaves is still a run.
std::vector<fs::path> RunFolder::FilesNamedAs(Contents contents) const {
  std::vector<Path> files = {summary_csv(), scenario(), report()};
  if (contents == Contents::kStudyWithGroups) files.push_back(mixing_csv());
  if (contents == Contents::kListOfStudies) {
    files.push_back(study_list());
  } else {
    std::error_code ignored;
    for (const Path& folder : {journals(), checkpoints()}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename();
        if ((name.starts_with("arm-") && name.ends_with(".pb")) ||
            (name.starts_with(".arm-") && name.ends_with(".pb.part")))
          files.push_back(entry);
      }
    }
    files.insert(files.end(), {trace_csv(), organic_journal(), trace()});
  }
  std::erase_if(files, std::not_fn(Exists));
  return files;
}

// Only a run with groups writes it. A damaged trace cannot say, so the heading is checked too.
bool RunFolder::OwnsMixing() const {
  std::ifstream file(mixing_csv());
  if (std::string line; !std::getline(file, line) || line != kMixingHeading) return false;
  const absl::StatusOr<proto::Header> header = ReadHeader(trace());
  return !header.ok() || !header->input().group().empty();
}

// Those of the run that it holds, with its studies.
std::vector<fs::path> RunFolder::OwnFiles() const {
  if (Exists(trace()))
    return FilesNamedAs(OwnsMixing() ? Contents::kStudyWithGroups : Contents::kStudy);
  const std::vector<RunFolder> studies = Studies();
  if (studies.empty()) return {};
  std::vector<Path> files;
  for (const RunFolder& study : studies)
    std::ranges::copy(study.OwnFiles(), std::back_inserter(files));
  std::ranges::copy(FilesNamedAs(Contents::kListOfStudies), std::back_inserter(files));
  return files;
}

bool RunFolder::Holds(const Path& path) const {
  return std::ranges::any_of(OwnFiles(), [&](const Path& file) { return SameFile(file, path); });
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

absl::Status RunFolder::CheckAvailable(std::span<const RunFolder> studies, bool has_groups,
                                       bool overwrite, std::span<const Path> inputs) const {
  const Contents of_study = has_groups ? Contents::kStudyWithGroups : Contents::kStudy;
  if (studies.front().root_ == root_) return CheckRoomFor(of_study, overwrite, inputs);
  LINKLOOP_TRY(CheckRoomFor(Contents::kListOfStudies, overwrite, inputs));
  const std::vector<RunFolder> listed = Studies();
  for (const RunFolder& study : studies) {
    if (study.IsRun() && std::ranges::count(listed, study.root_, &RunFolder::root) == 0)
      return Invalid(study.root_.string(), " holds another run; choose another --out");
    LINKLOOP_TRY(study.CheckRoomFor(of_study, overwrite, inputs));
  }
  return absl::OkStatus();
}

absl::Status RunFolder::CheckRoomFor(Contents contents, bool overwrite,
                                     std::span<const Path> inputs) const {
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
  const std::vector<Path> own_files = OwnFiles();
  const std::set<Path> own(own_files.begin(), own_files.end());
  for (const Path& file : FilesNamedAs(contents)) {
    if (own.contains(file)) continue;
    return Invalid(file.string(), " is not from a run, and would be replaced; move it, or ",
                   "choose another --out");
  }
  if (IsRun() && !overwrite) {
    return Invalid(root_.string(), " already holds a run; choose another --out, or add ",
                   "--resume to go on with it or --overwrite to replace it");
  }
  return absl::OkStatus();
}

absl::Status RunFolder::Clear() const {
  const std::vector<RunFolder> studies = Studies();
  for (const Path& file : OwnFiles()) {
    std::error_code error;
    if (fs::remove(file, error); error)
      return Invalid("cannot remove ", file.string(), ": ", error.message());
  }
  RemoveEmptyFolders(studies);
  return absl::OkStatus();
}

absl::Status RunFolder::MoveTo(const RunFolder& other) const {
  const std::vector<RunFolder> studies = Studies();
  for (const Path& file : OwnFiles()) {
    const Path destination = other.root_ / file.lexically_relative(root_);
    std::error_code error;
    fs::create_directories(destination.parent_path(), error);
    if (!error) fs::rename(file, destination, error);
    if (error) return CannotWrite(destination, error);
  }
  RemoveEmptyFolders(studies);
  return absl::OkStatus();
}

void RunFolder::RemoveEmptyFolders(std::span<const RunFolder> studies) const {
  std::error_code not_empty;
  for (const RunFolder& study : studies) {
    study.RemoveEmptyFolders({});
    fs::remove(study.root_ / FolderLock::kFile, not_empty);
    rmdir(study.root_.c_str());
  }
  for (const Path& folder : {journals(), checkpoints()}) rmdir(folder.c_str());
}

absl::Status RunFolder::WriteScenario(const proto::Scenario& content) const {
  proto::Scenario stored = Portable(content);
  if (!FilesOf(stored).empty()) stored.set_written_in(fs::absolute(root_).lexically_normal());
  return WriteFile(scenario(), FormatScenario(stored));
}

absl::Status RunFolder::Prepare() const {
  for (const Path& folder : {journals(), checkpoints()}) {
    std::error_code error;
    if (fs::create_directories(folder, error); error) return CannotWrite(root_, error);
  }
  return absl::OkStatus();
}

absl::Status RunFolder::List(std::span<const RunFolder> studies, size_t begun) const {
  LINKLOOP_ASSIGN(OutputFile list, OutputFile::Create(study_list()));
  list.Write(absl::StrCat(kListHeading, "\n"));
  for (size_t index = 0; index < studies.size(); ++index) {
    if (index == begun) list.Write(absl::StrCat(kNotBegun, "\n"));
    list.Write(studies[index].root_.filename().string() + "\n");
  }
  return list.Close();
}

}  // namespace linkloop
