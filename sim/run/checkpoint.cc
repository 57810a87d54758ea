#include "sim/run/checkpoint.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/status.h"
#include "sim/output/message_file.h"

namespace linkloop {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kWord = sizeof(uint32_t);
constexpr size_t kBytesAPart = 1 << 20;

absl::Status DamagedCheckpoint(const std::filesystem::path& path) {
  return Invalid(
      "the checkpoint ", path.string(),
      " is damaged; delete it and resume again, which runs that arm and replicate from the start");
}

class Saver final : public State {
 public:
  explicit Saver(OutputFile& file) : file_(file) {}

  bool restoring() const override { return false; }
  void Refuse() override { refused_ = true; }
  bool refused() const { return refused_; }

 private:
  void KeepBytes(absl::string_view name, bool real, Bytes bytes,
                 absl::FunctionRef<Bytes(size_t)> /*room*/) override {
    part_.set_name(std::string(name));
    part_.set_words(bytes.size() / kWord);
    do {
      const size_t size = std::min(bytes.size(), kBytesAPart);
      auto& words = real ? *part_.mutable_real() : *part_.mutable_whole();
      words.Reserve(static_cast<int>(size / kWord));
      if (size > 0)
        std::memcpy(words.AddNAlreadyReserved(static_cast<int>(size / kWord)), bytes.data(), size);
      WriteMessage(part_, file_);
      part_.Clear();
      bytes = bytes.subspan(size);
    } while (!bytes.empty());
  }

  OutputFile& file_;
  proto::Part part_;
  bool refused_ = false;
};

class Restorer final : public State {
 public:
  // An object that is half restored cannot go on, so a fault leaves it by an exception.
  struct Mismatch : std::exception {};

  explicit Restorer(MessageReader& file) : file_(file) {}

  bool restoring() const override { return true; }
  void Refuse() override { throw Mismatch(); }
  void Finish() { Expect(Next().end()); }

 private:
  static void Expect(bool holds) {
    if (!holds) throw Mismatch();
  }

  const proto::Part& Next() {
    Expect(file_.Read(part_).value_or(false));
    return part_;
  }

  void KeepBytes(absl::string_view name, bool real, Bytes /*bytes*/,
                 absl::FunctionRef<Bytes(size_t)> room) override {
    Expect(Next().name() == name);
    Bytes rest = room(part_.words() * kWord);
    for (Expect(rest.size() == part_.words() * kWord); true; Next()) {
      const auto& words = real ? part_.real() : part_.whole();
      const auto bytes = std::as_bytes(std::span(words.data(), words.size()));
      Expect(bytes.size() <= rest.size());
      std::ranges::copy(bytes, rest.begin());
      rest = rest.subspan(bytes.size());
      if (rest.empty()) return;
    }
  }

  MessageReader& file_;
  proto::Part part_;
};

}  // namespace

absl::Status SaveCheckpoint(const std::filesystem::path& path, const proto::Checkpoint& head,
                            bool sync, KeepState keep) {
  LINKLOOP_ASSIGN(OutputFile file, OutputFile::Create(path));
  WriteMessage(head, file);
  Saver saver(file);
  keep(saver);
  if (saver.refused()) return absl::OkStatus();
  proto::Part last;
  last.set_end(true);
  WriteMessage(last, file);
  if (sync) LINKLOOP_TRY(file.Sync());
  return file.Close();
}

absl::StatusOr<proto::Checkpoint> InspectCheckpoint(const std::filesystem::path& path) {
  LINKLOOP_ASSIGN(MessageReader file, MessageReader::Open(path));
  proto::Checkpoint head;
  if (!file.Read(head).value_or(false)) return DamagedCheckpoint(path);
  for (proto::Part part; !part.end();) {
    if (!file.Read(part).value_or(false)) return DamagedCheckpoint(path);
  }
  return head;
}

absl::Status RestoreCheckpoint(const std::filesystem::path& path, KeepState keep) {
  LINKLOOP_ASSIGN(MessageReader file, MessageReader::Open(path));
  if (proto::Checkpoint head; !file.Read(head).value_or(false)) return DamagedCheckpoint(path);
  try {
    Restorer restorer(file);
    keep(restorer);
    restorer.Finish();
    return absl::OkStatus();
  } catch (const Restorer::Mismatch&) {
    return DamagedCheckpoint(path);
  }
}

}  // namespace linkloop
