#include "sim/input/timestamp.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/spelling.h"
#include "core/status.h"

namespace linkloop {
namespace {

struct Unit {
  const char* symbol;
  const char* name;
  int64_t nanoseconds;
};
constexpr std::array<Unit, 4> kUnits = {{{"s", "seconds", 1'000'000'000},
                                         {"ms", "milliseconds", 1'000'000},
                                         {"us", "microseconds", 1'000},
                                         {"ns", "nanoseconds", 1}}};

// A decimal number, kept exactly: a double would blur the nanoseconds of a recent time.
struct Decimal {
  int64_t whole = 0;
  int64_t billionths = 0;
};

std::optional<Decimal> ParseDecimal(absl::string_view cell) {
  Decimal number;
  auto [next, error] = std::from_chars(cell.begin(), cell.end(), number.whole);
  if (error != std::errc()) return std::nullopt;
  if (next == cell.end()) return number;
  if (*next++ != '.') return std::nullopt;
  if (!std::all_of(next, cell.end(), absl::ascii_isdigit)) return std::nullopt;
  int64_t place = cell.front() == '-' ? -100'000'000 : 100'000'000;
  for (; next < cell.end(); ++next, place /= 10) number.billionths += (*next - '0') * place;
  return number;
}

// Each unit has the numbers that fall between 1973 and the year 5138 in it.
size_t UnitBySize(int64_t number) {
  size_t unit = 0;
  for (int64_t bound = 100'000'000'000; number >= bound; bound *= 1000) {
    if (++unit == kUnits.size() - 1) break;
  }
  return unit;
}

// 20210311, with or without hours, minutes and seconds after it.
bool IsCompactDate(absl::string_view cell) {
  if (cell.size() < 8 || cell.size() > 14 || cell.size() % 2 != 0 || cell < "1990") return false;
  const std::string digits = absl::StrCat(cell, "000000");
  return cell < "21" && ParseDate(absl::StrCat(digits.substr(0, 4), "-", digits.substr(4, 2), "-",
                                               digits.substr(6, 2), " ", digits.substr(8, 2), ":",
                                               digits.substr(10, 2)))
                            .has_value();
}

// Spreadsheets count days from 1900. These are the years 1982 to 2064.
bool IsSpreadsheetDate(absl::string_view cell) {
  const std::optional<Decimal> number = ParseDecimal(cell);
  return number && number->whole >= 30'000 && number->whole < 60'000;
}

}  // namespace

absl::StatusOr<TimestampReader> TimestampReader::For(absl::string_view unit) {
  TimestampReader reader;
  std::vector<std::string> symbols;
  for (size_t i = 0; i < kUnits.size(); ++i) {
    if (unit == kUnits[i].symbol) reader.unit_ = i;
    symbols.emplace_back(kUnits[i].symbol);
  }
  reader.given_ = !unit.empty();
  if (reader.given_ && !reader.unit_) return UnknownName("time unit", unit, symbols);
  return reader;
}

absl::Status TimestampReader::CheckSample(const std::vector<absl::string_view>& cells,
                                          absl::string_view heading) const {
  if (given_ || cells.empty()) return absl::OkStatus();
  const auto has_fraction = [](absl::string_view cell) {
    return ParseDecimal(cell)->billionths > 0;
  };
  const bool counts_days = std::ranges::all_of(cells, IsSpreadsheetDate) &&
                           (absl::StrContains(absl::AsciiStrToLower(heading), "date") ||
                            std::ranges::any_of(cells, has_fraction));
  if (!counts_days && !std::ranges::all_of(cells, IsCompactDate)) return absl::OkStatus();
  return Invalid("times such as ", cells.front(), " could be dates or seconds; write dates as ",
                 "2021-03-11 09:00, or give --time-unit s");
}

absl::StatusOr<Time> TimestampReader::Read(absl::string_view cell) {
  const std::optional<Decimal> number = ParseDecimal(cell);
  if (!number) {
    if (const std::optional<Time> date = ParseDate(cell)) return *date;
    return Invalid(Quoted(cell), " is not a time; write it as 2021-03-11T09:00:00Z or as seconds ",
                   "since 1970");
  }
  if (!given_) {
    const size_t unit = UnitBySize(number->whole);
    if (unit_.value_or(unit) != unit) {
      return Invalid("the time ", cell, " is in ", kUnits[unit].name, " but earlier lines are in ",
                     kUnits[*unit_].name, "; give all times in one unit");
    }
    unit_ = unit;
  }
  const Unit& unit = kUnits[*unit_];
  int64_t nanoseconds = 0;
  if (__builtin_mul_overflow(number->whole, unit.nanoseconds, &nanoseconds) ||
      nanoseconds < 1000 * kEarliest || nanoseconds > 1000 * kLatest) {
    return Invalid("the time ", cell, ", read as ", unit.name, " since 1970, is outside the years ",
                   "1900 to 2199; name the unit with --time-unit");
  }
  return (nanoseconds + number->billionths * unit.nanoseconds / 1'000'000'000) / 1000;
}

std::string TimestampReader::Describe() const { return unit_ ? kUnits[*unit_].name : "dates"; }

bool LooksLikeTime(absl::string_view cell) {
  const std::optional<Decimal> number = ParseDecimal(cell);
  return number ? number->whole >= 100'000'000 : ParseDate(cell).has_value();
}

}  // namespace linkloop
