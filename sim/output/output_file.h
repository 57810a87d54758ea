#ifndef LINKLOOP_SIM_OUTPUT_OUTPUT_FILE_H_
#define LINKLOOP_SIM_OUTPUT_OUTPUT_FILE_H_

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

struct gzFile_s;

namespace linkloop {

// A file being written, with gzip if its name ends in .gz. The name "-" is standard output.
class OutputFile {
 public:
  // A regular file gets its name only when it is closed, so a failure leaves what had it before.
  static absl::StatusOr<OutputFile> Create(const std::filesystem::path& path);

  // Adds to the end of the file, which need not exist.
  static absl::StatusOr<OutputFile> Extend(const std::filesystem::path& path);

  // An error is kept for status() and the calls below.
  void Write(absl::string_view bytes);

  const absl::Status& status() const { return status_; }
  absl::Status Flush();

  // Flushes to the disk itself, against a loss of power.
  absl::Status Sync();

  absl::Status Close();

 private:
  struct Remover {
    void operator()(const std::filesystem::path* draft) const;
  };

  explicit OutputFile(std::filesystem::path path);
  absl::Status Adopt(int descriptor);
  void Check(bool succeeded);

  std::filesystem::path path_;
  std::unique_ptr<std::filesystem::path, Remover> draft_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  int descriptor_ = -1;
  absl::Status status_;
};

// The error of a write that the system refused, which may pass.
absl::Status CannotWrite(const std::filesystem::path& path,
                         std::error_code error = {errno, std::generic_category()});
inline bool IsWriteFailure(const absl::Status& status) { return absl::IsResourceExhausted(status); }

absl::Status WriteFile(const std::filesystem::path& path, absl::string_view bytes);

// Whether both paths lead to one file, be it there yet or not. An empty path leads to none.
bool SameFile(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_OUTPUT_FILE_H_
