#include "sim/output/output_file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <utility>

#include "core/status.h"

namespace linkloop {

namespace fs = std::filesystem;

constexpr int kFlags = O_WRONLY | O_CREAT | O_CLOEXEC;
constexpr mode_t kAnyone = 0666;

void OutputFile::Remover::operator()(const fs::path* draft) const {
  unlink(draft->c_str());
  delete draft;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), file_(nullptr, gzclose) {}

absl::Status OutputFile::Adopt(int descriptor) {
  descriptor_ = descriptor;
  Check(descriptor >= 0);
  LINKLOOP_TRY(status_);
  file_.reset(gzdopen(descriptor, path_.extension() == ".gz" ? "wb3" : "wbT"));
  if (file_ == nullptr) throw std::bad_alloc();
  gzbuffer(file_.get(), 1 << 16);
  return absl::OkStatus();
}

absl::StatusOr<OutputFile> OutputFile::Create(const fs::path& path) {
  OutputFile file(path);
  std::error_code absent;
  const fs::file_status before = fs::symlink_status(path, absent);
  if (path == "-") {
    LINKLOOP_TRY(file.Adopt(dup(STDOUT_FILENO)));
  } else if (fs::exists(before) &&
             (!fs::is_regular_file(before) || access(path.c_str(), W_OK) != 0)) {
    LINKLOOP_TRY(file.Adopt(open(path.c_str(), kFlags | O_TRUNC, kAnyone)));
  } else {
    file.draft_.reset(
        new fs::path(path.parent_path() / absl::StrCat(".", path.filename().string(), ".part")));
    unlink(file.draft_->c_str());
    const auto mode = fs::exists(before) ? static_cast<mode_t>(before.permissions()) : kAnyone;
    LINKLOOP_TRY(file.Adopt(open(file.draft_->c_str(), kFlags | O_EXCL, mode)));
  }
  return file;
}

absl::StatusOr<OutputFile> OutputFile::Extend(const fs::path& path) {
  OutputFile file(path);
  LINKLOOP_TRY(file.Adopt(open(path.c_str(), kFlags | O_APPEND, kAnyone)));
  return file;
}

void OutputFile::Write(absl::string_view bytes) {
  Check(gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

absl::Status OutputFile::Flush() {
  Check(gzflush(file_.get(), Z_SYNC_FLUSH) == Z_OK);
  return status_;
}

absl::Status OutputFile::Sync() {
  LINKLOOP_TRY(Flush());
  Check(fsync(descriptor_) == 0 || errno == EINVAL);
  return status_;
}

absl::Status OutputFile::Close() {
  Check(gzclose(file_.release()) == Z_OK);
  if (status_.ok() && draft_ != nullptr) Check(rename(draft_->c_str(), path_.c_str()) == 0);
  draft_ = nullptr;
  return status_;
}

void OutputFile::Check(bool succeeded) {
  if (!succeeded) status_.Update(CannotWrite(path_));
}

absl::Status CannotWrite(const fs::path& path, std::error_code error) {
  return absl::ResourceExhaustedError(
      absl::StrCat("cannot write ", path.string(), ": ", error.message()));
}

absl::Status WriteFile(const std::filesystem::path& path, absl::string_view bytes) {
  LINKLOOP_ASSIGN(OutputFile file, OutputFile::Create(path));
  file.Write(bytes);
  return file.Close();
}

bool SameFile(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code ignored;
  if (a.empty() || b.empty()) return false;
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  };
  return std::filesystem::equivalent(a, b, ignored) ||
         (resolved(a) == resolved(b) && !resolved(a).empty());
}

}  // namespace linkloop
