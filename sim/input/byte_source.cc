#include "sim/input/byte_source.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "core/status.h"
#include "sim/input/faults.h"
#include "sim/stop.h"

namespace linkloop {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPackedBlock = 1 << 17;
constexpr int kMostLayers = 5;

absl::Status Damaged(const std::string& name, absl::string_view fault) {
  return Failure("cannot read ", name, ": ", fault, "; copy or download it again");
}

// What systems and collectors leave beside the data.
bool IsClutter(const fs::path& path) {
  const std::string name = path.filename().string();
  return absl::StartsWith(name, ".") || name == "_SUCCESS" || name == "__MACOSX" ||
         name == "twarc.log" || absl::StartsWithIgnoreCase(name, "readme") ||
         absl::StartsWithIgnoreCase(name, "license");
}

class Descriptor final : public ByteSource {
 public:
  Descriptor(std::string name, int descriptor)
      : ByteSource(std::move(name)), descriptor_(descriptor) {}

  absl::StatusOr<size_t> Read(std::span<char> buffer) override {
    while (true) {
      LINKLOOP_TRY(CheckStop());
      if (!Ready(kSecond / 10)) continue;
      const ssize_t size = read(descriptor_, buffer.data(), buffer.size());
      if (size >= 0) return size;
      if (errno != EINTR) return Failure("cannot read ", name(), ": ", std::strerror(errno));
    }
  }

  bool Ready(Duration patience) override {
    pollfd request = {descriptor_, POLLIN, 0};
    return poll(&request, 1, static_cast<int>(patience / 1000)) > 0;
  }

 private:
  int descriptor_;
};

// Another source, whose first bytes have been looked at.
class Peeked final : public ByteSource {
 public:
  explicit Peeked(ByteSource& source) : ByteSource(source.name()), source_(source) {}

  absl::StatusOr<absl::string_view> Peek() {
    constexpr size_t kLongestSignature = 6;
    size_t size = 0;
    for (size_t more = 1; more > 0 && size < kLongestSignature; size += more) {
      LINKLOOP_ASSIGN(more, source_.Read(std::span(start_).subspan(size)));
    }
    return unread_ = {start_.data(), size};
  }

  absl::StatusOr<size_t> Read(std::span<char> buffer) override {
    if (unread_.empty()) return source_.Read(buffer);
    const size_t size = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(size);
    return size;
  }

  bool Ready(Duration patience) override { return !unread_.empty() || source_.Ready(patience); }

 private:
  ByteSource& source_;
  std::array<char, 512> start_{};
  absl::string_view unread_;
};

// libarchive reads gzip too, but does not verify its checksum.
class Gzip final : public ByteSource {
 public:
  explicit Gzip(ByteSource& packed) : ByteSource(packed.name()), packed_(packed) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  absl::StatusOr<size_t> Read(std::span<char> buffer) override {
    const auto room = static_cast<uInt>(std::min<size_t>(buffer.size(), 1 << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result == Z_STREAM_END) {
        inflateReset(&stream_);  // Another member may follow.
      } else if (result == Z_BUF_ERROR) {
        LINKLOOP_ASSIGN(stream_.avail_in, packed_.Read(block_));
        stream_.next_in = reinterpret_cast<Bytef*>(block_.data());
        if (stream_.avail_in > 0) continue;
        if (stream_.total_in > 0) return Damaged(name(), "the archive ends early");
        break;
      } else if (result != Z_OK) {
        return Damaged(name(), "its compressed data is damaged");
      }
    }
    return room - stream_.avail_out;
  }

  bool Ready(Duration patience) override { return stream_.avail_in > 0 || packed_.Ready(patience); }

 private:
  ByteSource& packed_;
  z_stream stream_{};
  std::vector<char> block_ = std::vector<char>(kPackedBlock);
};

class Archive {
 public:
  explicit Archive(ByteSource& packed) : packed_(packed) {}

  absl::Status ForEachEntry(TakeFile take) {
    archive* const reader = reader_.get();
    archive_read_support_filter_zstd(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_format_zip(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_empty(reader);
    archive_read_support_format_raw(reader);
    if (archive_read_open(reader, this, nullptr, ReadBlock, nullptr) != ARCHIVE_OK) return Fault();
    while (true) {
      archive_entry* header = nullptr;
      const int result = archive_read_next_header(reader, &header);
      if (result == ARCHIVE_EOF) return absl::OkStatus();
      if (result < ARCHIVE_WARN) return Fault();
      const std::string path(absl::NullSafeStringView(archive_entry_pathname(header)));
      if (archive_entry_filetype(header) != AE_IFREG || IsClutter(path)) continue;
      if (path == "[Content_Types].xml" || path == "mimetype") {
        return Failure(packed_.name(), " is a workbook; save its sheet as CSV in UTF-8");
      }
      const bool alone = archive_format(reader) == ARCHIVE_FORMAT_RAW;
      Entry entry(alone ? packed_.name() : absl::StrCat(packed_.name(), "/", path), *this);
      LINKLOOP_TRY(take(entry));
    }
  }

 private:
  class Entry final : public ByteSource {
   public:
    Entry(std::string name, Archive& owner) : ByteSource(std::move(name)), owner_(owner) {}

    absl::StatusOr<size_t> Read(std::span<char> buffer) override {
      const la_ssize_t size =
          ended_ ? 0 : archive_read_data(owner_.reader_.get(), buffer.data(), buffer.size());
      if (size < 0) return owner_.Fault();
      ended_ = size == 0;
      return size;
    }

   private:
    Archive& owner_;
    bool ended_ = false;
  };

  static la_ssize_t ReadBlock(archive* /*reader*/, void* owner, const void** block) {
    Archive& self = *static_cast<Archive*>(owner);
    *block = self.block_.data();
    const absl::StatusOr<size_t> size = self.packed_.Read(self.block_);
    self.status_.Update(size.status());
    return size.ok() ? static_cast<la_ssize_t>(*size) : ARCHIVE_FATAL;
  }

  absl::Status Fault() const {
    LINKLOOP_TRY(status_);
    return Damaged(
        packed_.name(),
        absl::StrCat("the archive ends early or is damaged (",
                     absl::NullSafeStringView(archive_error_string(reader_.get())), ")"));
  }

  ByteSource& packed_;
  std::vector<char> block_ = std::vector<char>(kPackedBlock);
  std::unique_ptr<archive, int (*)(archive*)> reader_ = {archive_read_new(), archive_read_free};
  absl::Status status_;
};

// libarchive could tell, but it would wait for a full block from a stream and copy every byte.
bool IsArchive(absl::string_view start) {
  const auto opens = [&](const char* signature) { return absl::StartsWith(start, signature); };
  return std::ranges::any_of(std::array{"PK\3\4", "\x28\xB5\x2F\xFD", "\x50\x2A\x4D\x18",
                                        "\xFD"
                                        "7zXZ"},
                             opens) ||
         (opens("BZh") && absl::StrContains(start.substr(0, 6), "1A")) ||
         (start.size() > 262 && start.substr(257, 5) == "ustar" && absl::StrContains(start, '\0'));
}

absl::Status UnpackLayers(ByteSource& packed, int layers, TakeFile take) {
  if (layers == 0)
    return Failure(packed.name(), " is packed more than ", kMostLayers - 1,
                   " times over; unpack it");
  Peeked source(packed);
  LINKLOOP_ASSIGN(const absl::string_view start, source.Peek());
  const auto unpack = [&](ByteSource& inner) { return UnpackLayers(inner, layers - 1, take); };
  if (IsArchive(start)) return Archive(source).ForEachEntry(unpack);
  if (!absl::StartsWith(start, "\x1F\x8B")) return take(source);
  Gzip gzip(source);
  return unpack(gzip);
}

absl::Status ForEachInFolder(const fs::path& folder, TakeFile take) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) return Failure("cannot read ", folder.string(), ": ", error.message());
  // So part-2 comes before part-10.
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return strverscmp(a.path().c_str(), b.path().c_str()) < 0;
  });
  for (const fs::directory_entry& entry : entries) {
    if (!IsClutter(entry.path())) LINKLOOP_TRY(ForEachFile(entry.path().string(), "", take));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Unpack(ByteSource& packed, TakeFile take) {
  return UnpackLayers(packed, kMostLayers, take);
}

absl::Status ForEachFile(const std::string& path, absl::string_view place, TakeFile take) {
  if (path == kStandardInput) {
    Descriptor input("standard input", STDIN_FILENO);
    return Unpack(input, take);
  }
  if (std::error_code ignored; fs::is_directory(path, ignored)) return ForEachInFolder(path, take);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return Failure(place, "cannot read ", path, ": ", std::strerror(errno));
  const absl::Cleanup close_file = [descriptor] { close(descriptor); };
  Descriptor file(path, descriptor);
  return Unpack(file, take);
}

}  // namespace linkloop
