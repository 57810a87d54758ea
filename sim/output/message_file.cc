#include "sim/output/message_file.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>

#include "core/status.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/delimited_message_util.h"

namespace linkloop {

absl::StatusOr<MessageWriter> MessageWriter::Create(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(OutputFile file, OutputFile::Create(path, OutputFile::IfExists::kFail));
  return MessageWriter(std::move(file));
}

void MessageWriter::Write(const google::protobuf::Message& message) {
  bytes_.clear();
  google::protobuf::io::StringOutputStream stream(&bytes_);
  google::protobuf::util::SerializeDelimitedToZeroCopyStream(message, &stream);
  file_.Write(bytes_);
}

absl::StatusOr<MessageReader> MessageReader::Open(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0) return Invalid("cannot read ", path.string(), ": ", std::strerror(errno));
  MessageReader reader;
  reader.path_ = path.string();
  reader.stream_ = std::make_unique<google::protobuf::io::FileInputStream>(descriptor);
  reader.stream_->SetCloseOnDelete(true);
  return reader;
}

absl::StatusOr<bool> MessageReader::Read(google::protobuf::Message& message) {
  message.Clear();
  bool clean_end = false;
  if (google::protobuf::util::ParseDelimitedFromZeroCopyStream(&message, stream_.get(),
                                                               &clean_end)) {
    return true;
  }
  if (clean_end) return false;
  return Damaged();
}

absl::Status Damaged(const std::string& path) {
  return Invalid(path, " is damaged, or its run did not finish; run its scenario.txtpb again");
}

}  // namespace linkloop
