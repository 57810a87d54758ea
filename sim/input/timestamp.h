#ifndef LINKLOOP_SIM_INPUT_TIMESTAMP_H_
#define LINKLOOP_SIM_INPUT_TIMESTAMP_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/time.h"

namespace linkloop {

// Reads the cells of a time column: dates, or numbers that count from 1970.
class TimestampReader {
 public:
  // `unit` is s, ms, us or ns. If it is empty the size of the first number tells, and all later
  // ones must agree.
  static absl::StatusOr<TimestampReader> For(absl::string_view unit);

  // Refuses the first cells of a column if they are dates that would pass for counts.
  absl::Status CheckSample(const std::vector<absl::string_view>& cells,
                           absl::string_view heading = "") const;

  absl::StatusOr<Time> Read(absl::string_view cell);

  // How the cells so far were read, such as "seconds".
  std::string Describe() const;

 private:
  std::optional<size_t> unit_;  // A second over 1000 to this power.
  bool given_ = false;
};

// Whether the cell is a date, or a number that falls after 1973 as a count from 1970.
bool LooksLikeTime(absl::string_view cell);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TIMESTAMP_H_
