#ifndef LINKLOOP_SIM_INPUT_LINE_READER_H_
#define LINKLOOP_SIM_INPUT_LINE_READER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/input/byte_source.h"

namespace linkloop {

// The lines of a text, without their ends. What a file is gets settled from its prefix.
class LineReader {
 public:
  static constexpr size_t kLongestLine = 64 << 20;
  // This many bytes past the end of any line may be read, as simdjson does.
  static constexpr size_t kPadding = 128;

  // `live` is for a stream whose writer may take its time.
  explicit LineReader(ByteSource& source, bool live = false) : source_(source), live_(live) {}

  const std::string& name() const { return source_.name(); }

  // Lengthens the prefix: at once to its full size, unless the source is live and pauses.
  absl::Status ReadPrefix();
  absl::string_view prefix() const { return Between(start_.offset, size_); }
  bool prefix_is_final() const { return ended_ || !live_ || size_ >= kPrefix; }

  // While it is set, the lines end with the prefix. Changing it goes back to the first line.
  void Confine(bool confined);

  // False at the end. The line is valid until the next call.
  absl::StatusOr<bool> Next(absl::string_view& line);

  // All that is left, up to `most` bytes.
  absl::StatusOr<absl::string_view> Rest(size_t most);

  // Of the last line, from 1.
  uint64_t number() const { return next_.lines; }
  char line_end() const { return line_end_; }

  // Whether the last line lacks its end, which only the file's last can.
  bool unfinished() const { return next_.offset > size_; }
  bool at_end() const { return ended_ && next_.offset >= size_; }

  // Keeps the lines from the next one on, until Release(), which may go back to them.
  void Hold() {
    held_ = next_;
    holding_ = true;
  }
  void Release(bool go_back);

 private:
  static constexpr size_t kPrefix = 1 << 19;

  struct Place {
    size_t offset = 0;
    uint64_t lines = 0;
  };

  absl::string_view Between(size_t first, size_t end) const {
    return {buffer_.data() + first, end - first};
  }
  absl::Status Refill();
  absl::Status TooLong() const;

  ByteSource& source_;
  bool live_;
  std::vector<char> buffer_ = std::vector<char>(kPadding);
  size_t size_ = 0;
  bool ended_ = false;
  bool confined_ = false;
  bool holding_ = false;
  char line_end_ = '\n';
  Place start_;
  Place next_;
  Place held_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_LINE_READER_H_
