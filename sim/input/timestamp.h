#ifndef LINKLOOP_SIM_INPUT_TIMESTAMP_H_
#define LINKLOOP_SIM_INPUT_TIMESTAMP_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sim/time.h"

namespace linkloop {

// Whether 03/04/21 has the day, the month or the year first. It holds for all the files of a log.
struct DateOrder {
  // How far some times jump, each from the one before.
  struct Jumps {
    void Add(Time time) {
      sum += std::abs(static_cast<double>(time - last.value_or(time)));
      last = time;
    }

    std::optional<Time> last;
    double sum = 0;
  };

  // `name` is dmy, mdy, ymd or empty.
  static absl::StatusOr<DateOrder> Named(absl::string_view name);

  // The error for a doubt that no date has settled.
  absl::Status CheckSettled() const;

  // If so, the log must be read again.
  bool misread() const { return !doubt.empty() && month_first == true; }

  std::optional<bool> month_first;
  bool can_wait = true;  // For a later date to settle it, and then perhaps for a second reading.
  std::string doubt;     // The first date that was taken with the day first for want of knowing.

  bool given = false;
  bool year_first = false;  // Only ever given.

  // No single date tells 21/03/11 from 11/03/21, but in the wrong order the dates jump by years.
  std::string short_year;  // The first that reads both with the day and with the year first.
  Jumps by_day;
  Jumps by_year;
};

// Reads the cells of a time column: dates, or numbers that count from 1970.
class TimestampReader {
 public:
  // `unit` is s, ms, us or ns. If it is empty the size of the first number tells, and all later
  // ones must agree. Dates that read one way alone settle the `order`.
  static absl::StatusOr<TimestampReader> For(absl::string_view unit, DateOrder& order);

  // Learns what it can from the first cells of a column, and refuses dates that would pass for
  // counts.
  absl::Status Survey(const std::vector<absl::string_view>& cells, absl::string_view heading = "");

  absl::StatusOr<Time> Read(absl::string_view cell);

  // How the cells so far were read, such as "seconds".
  std::string Describe() const;

 private:
  explicit TimestampReader(DateOrder& order) : order_(&order) {}

  absl::StatusOr<Time> ReadDate(absl::string_view cell);
  absl::StatusOr<Time> ParseAnyDate(absl::string_view text);
  void TryYearFirst(absl::string_view text, Time by_day);

  DateOrder* order_;
  std::optional<size_t> unit_;  // A second over 1000 to this power.
  bool given_ = false;
  bool needs_order_ = false;

  // Parsing a date takes a microsecond, so it is done once for each hour. These are by the text
  // without its minutes and seconds.
  absl::flat_hash_map<std::string, Time> hours_;
  std::string hour_;
  std::pair<std::string, Time> last_hour_;
};

// Whether the cell is a date, or a number that falls after 1973 as a count from 1970.
bool LooksLikeTime(absl::string_view cell);

// Such as 9:05 or 17:20:11.
bool IsTimeOfDay(absl::string_view cell);

// Whether the time `cell` stops in the middle of the form that `earlier` has.
bool StopsShortOf(absl::string_view cell, absl::string_view earlier);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TIMESTAMP_H_
