#ifndef LINKLOOP_SIM_INPUT_BYTE_SOURCE_H_
#define LINKLOOP_SIM_INPUT_BYTE_SOURCE_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

struct archive;
struct gzFile_s;

namespace linkloop {

// The bytes of a file, be it plain, compressed (gzip, zstd, bzip2, xz) or alone in a zip archive.
class ByteSource {
 public:
  static absl::StatusOr<std::unique_ptr<ByteSource>> Open(const std::string& path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  // Fills some of `buffer` and says how much. That is none only at the end, which is read once.
  absl::StatusOr<size_t> Read(std::span<char> buffer);

 private:
  explicit ByteSource(std::string path) : path_(std::move(path)) {}

  absl::StatusOr<bool> NextFile();
  absl::Status Damaged() const;

  std::string path_;
  gzFile_s* file_ = nullptr;
  archive* archive_ = nullptr;
  std::vector<char> block_ = std::vector<char>(1 << 17);
  bool has_file_ = false;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_BYTE_SOURCE_H_
