#ifndef LINKLOOP_SIM_OUTPUT_OUTPUT_FILE_H_
#define LINKLOOP_SIM_OUTPUT_OUTPUT_FILE_H_

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

struct gzFile_s;

namespace linkloop {

// A file being written, with gzip if its name ends in .gz. The name "-" is standard output.
class OutputFile {
 public:
  enum class IfExists { kReplace, kFail };

  static absl::StatusOr<OutputFile> Create(const std::filesystem::path& path,
                                           IfExists if_exists = IfExists::kReplace);

  // An error is kept for status() and the calls below.
  void Write(absl::string_view bytes);

  const absl::Status& status() const { return status_; }
  absl::Status Flush();
  absl::Status Close();

 private:
  OutputFile(std::string path, gzFile_s* file);
  void Check(bool succeeded);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  absl::Status status_;
};

absl::Status WriteFile(const std::filesystem::path& path, absl::string_view bytes);

// Whether both paths lead to one file, be it there yet or not. An empty path leads to none.
bool SameFile(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_OUTPUT_FILE_H_
