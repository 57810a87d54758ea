#ifndef LINKLOOP_SIM_OUTPUT_CSV_WRITER_H_
#define LINKLOOP_SIM_OUTPUT_CSV_WRITER_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/user_ids.h"
#include "sim/output/output_file.h"
#include "sim/time.h"

namespace linkloop {

// Writes a table cell by cell.
class CsvWriter {
 public:
  // Without a `header`, the caller writes one as the first row.
  static absl::StatusOr<CsvWriter> Create(const std::filesystem::path& path,
                                          absl::string_view header = "");

  explicit CsvWriter(OutputFile file) : file_(std::move(file)) {}

  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  CsvWriter& Text(absl::string_view text);

  CsvWriter& Count(uint64_t count);
  CsvWriter& Whole(int64_t number);

  // With all its digits, and never in the form of an integer, so that a column reads back as one
  // type whatever its values. Empty if undefined.
  CsvWriter& Real(std::optional<double> value);

  // ISO 8601, UTC.
  CsvWriter& Instant(Time time);

  // A cell for each of these users, if any user has a handle.
  CsvWriter& HandlesOf(const Handles& handles, std::initializer_list<UserId> users) {
    for (const UserId user : users) {
      if (handles.any()) Text(handles[user]);
    }
    return *this;
  }

  void EndRow();

  const absl::Status& status() const { return file_.status(); }
  absl::Status Flush() { return file_.Flush(); }
  absl::Status Close() { return file_.Close(); }

 private:
  CsvWriter& Cell(absl::string_view cell);

  OutputFile file_;
  std::string row_;
  Time day_ = kEarliest - kDay;  // Days repeat, and are slow to format.
  std::string day_text_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_CSV_WRITER_H_
