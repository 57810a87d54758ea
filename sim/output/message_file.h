// Files of protobuf messages, each preceded by its length and sealed with a hash, as trace.proto
// describes.

#ifndef LINKLOOP_SIM_OUTPUT_MESSAGE_FILE_H_
#define LINKLOOP_SIM_OUTPUT_MESSAGE_FILE_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/message.h"
#include "sim/output/output_file.h"

namespace linkloop {

// Of trace.pb, and of the journals and checkpoints beside it. Each version only adds fields to the
// one before. Version 3 has the first seals and checkpoints, and 4 the first owners of journals.
inline constexpr uint32_t kFormatVersion = 4;
inline constexpr uint32_t kFirstSealedFormat = 3;

// The error for a file of a run that cannot be understood.
absl::Status Damaged(const std::string& path);

// An error comes out when the file is next flushed.
void WriteMessage(const google::protobuf::Message& message, OutputFile& file);

class MessageReader {
 public:
  static absl::StatusOr<MessageReader> Open(const std::filesystem::path& path,
                                            uint32_t format = kFormatVersion);

  // False at the end of the file, and at a last message that its writer did not finish.
  absl::StatusOr<bool> Read(google::protobuf::Message& message);

  // For a file whose first message tells its format.
  void set_format(uint32_t format) { format_ = format; }

  // Of the last message.
  bool sealed() const { return sealed_; }
  uint64_t end() const { return end_; }

  absl::Status Damaged() const { return linkloop::Damaged(path_); }

 private:
  std::string path_;
  uint32_t format_ = 0;
  std::unique_ptr<google::protobuf::io::FileInputStream> stream_;
  std::string bytes_;
  bool sealed_ = false;
  uint64_t end_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_MESSAGE_FILE_H_
