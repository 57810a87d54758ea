#ifndef LINKLOOP_SIM_INPUT_TABLE_READER_H_
#define LINKLOOP_SIM_INPUT_TABLE_READER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/input/byte_source.h"

namespace linkloop {

using Cells = std::span<const absl::string_view>;

// Whether the first cell of a row is # or %, alone or followed by a space. "#tag" is an id.
inline bool OpensComment(absl::string_view cell) {
  return !cell.empty() && (cell[0] == '#' || cell[0] == '%') &&
         (cell.size() == 1 || cell[1] == ' ' || cell[1] == cell[0]);
}

// The rows of a text table, separated by tabs, semicolons, commas or bars, with CSV quoting, or by
// runs of blanks. Cells come without surrounding blanks, and empty rows are passed over.
class TableReader {
 public:
  // `place` is where the file was named, for the error if it cannot be opened.
  static absl::StatusOr<TableReader> Open(const std::string& path, absl::string_view place);

  // The next row, valid until the next call. It is empty at the end.
  absl::StatusOr<Cells> Next();

  // Up to `count` rows from the start of the table, which Next() has not yet been asked for.
  absl::StatusOr<std::vector<std::vector<std::string>>> Preview(size_t count);

  // The line on which the last row began.
  uint64_t line() const { return row_line_; }

  bool row_spans_lines() const { return lines_ > row_line_; }

  // "path, line n: ", to open a message with.
  std::string Where() const;

  char separator() const { return separator_; }
  absl::string_view separator_name() const;

 private:
  absl::Status Refill();
  absl::StatusOr<bool> NextLine(absl::string_view& line);
  bool Split(absl::string_view line);
  absl::Status SplitQuoted(absl::string_view line);

  std::string path_;
  std::unique_ptr<ByteSource> source_;  // Null once it has run out.
  std::string buffer_;
  size_t position_ = 0;
  bool previewing_ = false;
  char separator_ = ' ';
  char line_end_ = '\n';
  uint64_t lines_ = 0;
  uint64_t row_line_ = 0;
  std::vector<absl::string_view> cells_;
  std::vector<std::string> unquoted_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TABLE_READER_H_
