// Which column of an edge list holds which field.

#ifndef LINKLOOP_SIM_INPUT_COLUMNS_H_
#define LINKLOOP_SIM_INPUT_COLUMNS_H_

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace linkloop {

enum Field { kSource, kTarget, kTime, kType, kText, kFieldCount };

struct Columns {
  // Such as "source = column 1, target = column 2, time = column 3".
  std::string Describe() const;

  // Empty if the field's column has none.
  absl::string_view heading(Field field) const {
    return *of[field] < header.size() ? header[*of[field]] : absl::string_view();
  }

  // A field's cells in the first rows of the table.
  std::vector<absl::string_view> Sample(Field field,
                                        const std::vector<std::vector<std::string>>& rows) const;

  std::array<std::optional<size_t>, kFieldCount> of;  // By Field, from 0, if it has one.
  bool text_to_end = false;         // Whether the text runs on to the end of the row.
  std::vector<std::string> header;  // Empty if the table has none.
  size_t rows_before = 0;           // Comments, titles and the header.
};

// A heading in lower case, without punctuation or blanks.
std::string Simplified(absl::string_view name);

// Settles the columns from `wanted`, as --columns has it, and the first rows of the table. Where
// these leave room for doubt it gives an error, not a guess, and NotFound if there are no rows of
// data. Only a `timed` table has times.
absl::StatusOr<Columns> FindColumns(absl::string_view wanted,
                                    const std::vector<std::vector<std::string>>& rows, bool timed);

// Whether it has usual headings for both.
bool NamesUsers(const std::vector<std::string>& row);

// Whether each row has one cell more than the header, as when R writes row names.
bool HasRowNames(const std::vector<std::string>& header,
                 std::span<const std::vector<std::string>> rows);

// The usual name of an event type, such as "retweet" for "RT", or nothing if it is none of
// Twitter's.
std::optional<absl::string_view> TwitterType(absl::string_view cell);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_COLUMNS_H_
