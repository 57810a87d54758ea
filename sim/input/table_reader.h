#ifndef LINKLOOP_SIM_INPUT_TABLE_READER_H_
#define LINKLOOP_SIM_INPUT_TABLE_READER_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/input/line_reader.h"

namespace linkloop {

using Cells = std::span<const absl::string_view>;
using Preview = std::vector<std::vector<std::string>>;  // The first rows of a table.

// Whether the first cell of a row is # or %, alone or followed by a space. "#tag" is an id.
inline bool OpensComment(absl::string_view cell) {
  return !cell.empty() && (cell[0] == '#' || cell[0] == '%') &&
         (cell.size() == 1 || cell[1] == ' ' || cell[1] == cell[0]);
}

// The rows of a text table, separated by tabs, semicolons, commas or bars, with CSV quoting, or by
// runs of blanks. Cells come without surrounding blanks, and empty rows are passed over.
class TableReader {
 public:
  // Settles the separator and the preview from the prefix that `lines` has read.
  explicit TableReader(LineReader& lines);

  // Up to 1,000 rows. Those that Next() will refuse are left out.
  const Preview& preview() const { return preview_; }

  // Passes over this many rows of the preview.
  absl::Status Skip(size_t rows);

  // The next row, valid until the next call. It is empty at the end. After a bad row, reading goes
  // on with that row's second line.
  absl::StatusOr<Cells> Next();

  // The line on which the last row began.
  uint64_t line() const { return row_line_; }

  bool row_spans_lines() const { return lines_.number() > row_line_; }
  bool row_is_unfinished() const { return lines_.unfinished(); }

  const std::string& name() const { return lines_.name(); }

  // "path, line n: ", to open a message with.
  std::string Where() const;

  char separator() const { return separator_; }
  absl::string_view separator_name() const;

 private:
  bool Split(absl::string_view line);
  absl::Status SplitQuoted(absl::string_view line);

  LineReader& lines_;
  char separator_;
  Preview preview_;
  uint64_t row_line_ = 0;
  std::vector<absl::string_view> cells_;
  std::string unquoted_;  // The cells of a row with quotes, joined.
  std::vector<size_t> unquoted_ends_;
};

// Hands over the one table that `path` must hold. `place` is where it was named.
absl::Status ReadTable(const std::string& path, absl::string_view place,
                       absl::FunctionRef<absl::Status(TableReader&)> read);

// Hands over each row that is left, but for comments. An error gets the row's place.
absl::Status ForEachRow(TableReader& table, absl::FunctionRef<absl::Status(Cells)> take);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TABLE_READER_H_
