// Files of protobuf messages, each preceded by its length.

#ifndef LINKLOOP_SIM_OUTPUT_MESSAGE_FILE_H_
#define LINKLOOP_SIM_OUTPUT_MESSAGE_FILE_H_

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/message.h"
#include "sim/output/output_file.h"

namespace linkloop {

// The error for a file of a run that cannot be understood.
absl::Status Damaged(const std::string& path);

class MessageWriter {
 public:
  // Fails if the file exists.
  static absl::StatusOr<MessageWriter> Create(const std::filesystem::path& path);

  // An error comes out at the next Flush().
  void Write(const google::protobuf::Message& message);
  absl::Status Flush() { return file_.Flush(); }

 private:
  explicit MessageWriter(OutputFile file) : file_(std::move(file)) {}

  OutputFile file_;
  std::string bytes_;
};

class MessageReader {
 public:
  static absl::StatusOr<MessageReader> Open(const std::filesystem::path& path);

  // False at the end of the file.
  absl::StatusOr<bool> Read(google::protobuf::Message& message);

  absl::Status Damaged() const { return linkloop::Damaged(path_); }

 private:
  std::string path_;
  std::unique_ptr<google::protobuf::io::FileInputStream> stream_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_MESSAGE_FILE_H_
