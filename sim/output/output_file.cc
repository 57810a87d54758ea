#include "sim/output/output_file.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/status.h"

namespace linkloop {

OutputFile::OutputFile(std::string path, gzFile_s* file)
    : path_(std::move(path)), file_(file, gzclose) {
  Check(file != nullptr);
}

absl::StatusOr<OutputFile> OutputFile::Create(const std::filesystem::path& path,
                                              IfExists if_exists) {
  const std::string mode = absl::StrCat("wb", path.extension() == ".gz" ? "3" : "T",
                                        if_exists == IfExists::kFail ? "x" : "");
  OutputFile file(path.string(), path == "-" ? gzdopen(dup(STDOUT_FILENO), mode.c_str())
                                             : gzopen(path.c_str(), mode.c_str()));
  LINKLOOP_TRY(file.status());
  gzbuffer(file.file_.get(), 1 << 16);
  return file;
}

void OutputFile::Write(absl::string_view bytes) {
  Check(gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

absl::Status OutputFile::Flush() {
  Check(gzflush(file_.get(), Z_SYNC_FLUSH) == Z_OK);
  return status_;
}

absl::Status OutputFile::Close() {
  Check(gzclose(file_.release()) == Z_OK);
  return status_;
}

void OutputFile::Check(bool succeeded) {
  if (!succeeded) status_.Update(Invalid("cannot write ", path_, ": ", std::strerror(errno)));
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
