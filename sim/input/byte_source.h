// The bytes of files, be they plain, compressed (gzip, zstd, bzip2, xz) or in an archive (zip,
// tar).

#ifndef LINKLOOP_SIM_INPUT_BYTE_SOURCE_H_
#define LINKLOOP_SIM_INPUT_BYTE_SOURCE_H_

#include <span>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/time.h"

namespace linkloop {

inline constexpr absl::string_view kStandardInput = "-";

class ByteSource {
 public:
  explicit ByteSource(std::string name) : name_(std::move(name)) {}
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  const std::string& name() const { return name_; }

  // Fills some of `buffer` and says how much. That is none only at the end.
  virtual absl::StatusOr<size_t> Read(std::span<char> buffer) = 0;

  // False if a writer has yet to send more after this long.
  virtual bool Ready(Duration /*patience*/) { return true; }

 private:
  std::string name_;
};

using TakeFile = absl::FunctionRef<absl::Status(ByteSource&)>;

// Hands over the unpacked bytes of each file that `packed` holds, which is itself if it is plain.
absl::Status Unpack(ByteSource& packed, TakeFile take);

// The same for a file, standard input, or all that a folder holds, in order of name. `place` is
// where the path was named.
absl::Status ForEachFile(const std::string& path, absl::string_view place, TakeFile take);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_BYTE_SOURCE_H_
