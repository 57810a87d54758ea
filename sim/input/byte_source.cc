#include "sim/input/byte_source.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "absl/strings/match.h"
#include "core/status.h"

namespace linkloop {

absl::StatusOr<std::unique_ptr<ByteSource>> ByteSource::Open(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    return Invalid(path, " is a folder; name the file in it");
  }
  std::unique_ptr<ByteSource> source(new ByteSource(path));
  // libarchive does not check gzip's checksum. zlib does, and passes other files through.
  source->file_ = gzopen(path.c_str(), "rb");
  if (source->file_ == nullptr) return Invalid("cannot read ", path, ": ", std::strerror(errno));
  gzbuffer(source->file_, source->block_.size() / 2);
  const auto read_block = [](archive* reader, void* self, const void** block) -> la_ssize_t {
    ByteSource& from = *static_cast<ByteSource*>(self);
    *block = from.block_.data();
    const int size = gzread(from.file_, from.block_.data(), from.block_.size());
    int error = Z_OK;
    gzerror(from.file_, &error);
    if (error == Z_OK) return size;
    archive_set_error(reader, EIO, "%s",
                      error == Z_BUF_ERROR ? "it ends early"
                      : error == Z_ERRNO   ? std::strerror(errno)
                                           : "its compressed data is damaged");
    return ARCHIVE_FATAL;
  };

  archive* const reader = source->archive_ = archive_read_new();
  archive_read_support_filter_zstd(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_format_zip(reader);
  archive_read_support_format_tar(reader);
  archive_read_support_format_empty(reader);
  archive_read_support_format_raw(reader);
  if (archive_read_open(reader, source.get(), nullptr, read_block, nullptr) != ARCHIVE_OK) {
    return source->Damaged();
  }
  LINKLOOP_ASSIGN(source->has_file_, source->NextFile());
  return source;
}

ByteSource::~ByteSource() {
  archive_read_free(archive_);
  if (file_ != nullptr) gzclose(file_);
}

absl::StatusOr<size_t> ByteSource::Read(std::span<char> buffer) {
  if (!has_file_) return 0;
  const la_ssize_t size = archive_read_data(archive_, buffer.data(), buffer.size());
  if (size < 0) return Damaged();
  if (size > 0) return size;
  LINKLOOP_ASSIGN(has_file_, NextFile());
  if (has_file_) return Invalid(path_, " holds several files; unpack it and name one");
  return 0;
}

absl::StatusOr<bool> ByteSource::NextFile() {
  while (true) {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(archive_, &entry);
    if (result == ARCHIVE_EOF) return false;
    if (result < ARCHIVE_WARN) return Damaged();
    const absl::string_view name = absl::NullSafeStringView(archive_entry_pathname(entry));
    if (archive_entry_filetype(entry) == AE_IFREG && !absl::StartsWith(name, "__MACOSX/")) {
      return true;
    }
  }
}

absl::Status ByteSource::Damaged() const {
  return Invalid("cannot read ", path_, ": ",
                 absl::NullSafeStringView(archive_error_string(archive_)),
                 "; copy or download it again");
}

}  // namespace linkloop
