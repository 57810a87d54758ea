#include "sim/output/message_file.h"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/draws.h"
#include "core/status.h"
#include "google/protobuf/io/coded_stream.h"

namespace linkloop {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// The tag of a fixed64 field numbered 2047, and then its value.
using Seal = std::array<uint8_t, 10>;

Seal SealOf(absl::string_view bytes) {
  Seal seal = {0xF9, 0x7F};
  std::ignore = CodedOutputStream::WriteLittleEndian64ToArray(HashText(bytes), &seal[2]);
  return seal;
}

absl::string_view AsText(const uint8_t* first, const uint8_t* last) {
  return {reinterpret_cast<const char*>(first), static_cast<size_t>(last - first)};
}

}  // namespace

void WriteMessage(const google::protobuf::Message& message, OutputFile& file) {
  const std::string bytes = message.SerializeAsString();
  const Seal seal = SealOf(bytes);
  std::array<uint8_t, 5> length{};
  file.Write(AsText(length.data(), CodedOutputStream::WriteVarint32ToArray(
                                       bytes.size() + seal.size(), length.data())));
  file.Write(bytes);
  file.Write(AsText(seal.begin(), seal.end()));
}

absl::StatusOr<MessageReader> MessageReader::Open(const std::filesystem::path& path,
                                                  uint32_t format) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return Invalid("cannot read ", path.string(), ": ", std::strerror(errno));
  MessageReader reader;
  reader.path_ = path.string();
  reader.format_ = format;
  reader.stream_ = std::make_unique<google::protobuf::io::FileInputStream>(descriptor, 1 << 16);
  reader.stream_->SetCloseOnDelete(true);
  return reader;
}

absl::StatusOr<bool> MessageReader::Read(google::protobuf::Message& message) {
  CodedInputStream input(stream_.get());
  int length = 0;
  if (!input.ReadVarintSizeAsInt(&length) || !input.ReadString(&bytes_, length)) {
    if (stream_->GetErrno() == 0) return false;
    return Invalid("cannot read ", path_, ": ", std::strerror(stream_->GetErrno()));
  }
  end_ += input.CurrentPosition();
  const size_t content = bytes_.size() - std::min(bytes_.size(), sizeof(Seal));
  const Seal seal = SealOf({bytes_.data(), content});
  sealed_ = absl::string_view(bytes_).substr(content) == AsText(seal.begin(), seal.end());
  if (sealed_) bytes_.resize(content);
  if ((sealed_ || format_ < kFirstSealedFormat) && message.ParseFromString(bytes_)) return true;
  return Damaged();
}

absl::Status Damaged(const std::string& path) {
  return Invalid(
      path, " is damaged, or its run did not finish; run its scenario.txtpb again, with --resume");
}

}  // namespace linkloop
