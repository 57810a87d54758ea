#include "sim/input/timestamp.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/faults.h"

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

// The forms of a day whose order is in doubt. `%Y` refuses a year of two digits, since that falls
// outside the range of times.
constexpr std::array kMonthFirst = {"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y", "%m.%d.%Y"};
constexpr std::array kDayFirst = {"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y",
                                  "%d-%m-%y", "%d.%m.%Y", "%d.%m.%y"};
constexpr std::array kYearFirst = {"%y/%m/%d", "%y-%m-%d", "%y.%m.%d"};

// Takes the minutes and seconds out of a date, leaving `hour`, and returns them.
Duration SplitOffMinutes(absl::string_view date, std::string& hour) {
  const auto two_digits = [&](size_t at) {
    const bool there = at + 2 < date.size() && date[at] == ':' && date[at + 1] >= '0' &&
                       date[at + 1] <= '5' && absl::ascii_isdigit(date[at + 2]);
    return there ? (date[at + 1] - '0') * 10 + date[at + 2] - '0' : -1;
  };
  const size_t colon = std::min(date.find(':'), date.size());
  const int minutes = two_digits(colon);
  const int seconds = two_digits(colon + 3);
  size_t end = colon + (seconds < 0 ? 3 : 6);
  Duration part = minutes * kMinute + std::max(seconds, 0) * kSecond;
  if (seconds >= 0 && end + 1 < date.size() && date[end] == '.' &&
      absl::ascii_isdigit(date[end + 1])) {
    ++end;
    for (Duration place = kSecond / 10; end < date.size() && absl::ascii_isdigit(date[end]);
         place /= 10)
      part += (date[end++] - '0') * place;
  }
  if (minutes < 0 || (end < date.size() && absl::ascii_isdigit(date[end]))) {
    hour.assign(date.data(), date.size());
    return 0;
  }
  hour.assign(date.data(), colon)
      .append(seconds < 0 ? ":00" : ":00:00")
      .append(date.data() + end, date.size() - end);
  if (seconds >= 0 || end == date.size() || date[end] != ':') return part;
  hour.assign(date.data(), date.size());  // A leap second.
  return 0;
}

}  // namespace

absl::StatusOr<DateOrder> DateOrder::Named(absl::string_view name) {
  DateOrder order;
  if (name.empty()) return order;
  if (name != "dmy" && name != "mdy" && name != "ymd")
    return UnknownName("date order", name, {"dmy", "mdy", "ymd"});
  order.given = true;
  order.month_first = name == "mdy";
  order.year_first = name == "ymd";
  return order;
}

absl::Status DateOrder::CheckSettled() const {
  if (!doubt.empty() && !month_first) {
    return Invalid(
        "every date reads both ways, as ", Quoted(doubt),
        " does; give --date-order dmy if the day comes first, ",
        short_year.empty() ? "or mdy if the month does" : "mdy if the month does, or ymd");
  }
  constexpr double kClearly = 1.25;
  if (short_year.empty() || month_first == true || by_year.sum > kClearly * by_day.sum)
    return absl::OkStatus();
  return Invalid("dates such as ", Quoted(short_year),
                 " may have the day or the year first; give --date-order dmy or ymd");
}

absl::StatusOr<TimestampReader> TimestampReader::For(absl::string_view unit, DateOrder& order) {
  TimestampReader reader(order);
  std::vector<std::string> symbols;
  for (size_t i = 0; i < kUnits.size(); ++i) {
    if (unit == kUnits[i].symbol) reader.unit_ = i;
    symbols.emplace_back(kUnits[i].symbol);
  }
  reader.given_ = !unit.empty();
  if (reader.given_ && !reader.unit_) return UnknownName("time unit", unit, symbols);
  return reader;
}

absl::Status TimestampReader::Survey(const std::vector<absl::string_view>& cells,
                                     absl::string_view heading) {
  for (const absl::string_view cell : cells) {
    if (order_->month_first || ParseDecimal(cell) || ParseDate(cell)) break;
    const bool by_month = ParseDate(cell, kMonthFirst).has_value();
    if (by_month != ParseDate(cell, kDayFirst).has_value()) order_->month_first = by_month;
  }
  if (given_) return absl::OkStatus();
  std::vector<absl::string_view> numbers;
  std::ranges::copy_if(cells, std::back_inserter(numbers),
                       [](absl::string_view cell) { return ParseDecimal(cell).has_value(); });
  // A bad row among them changes nothing.
  const auto mostly = [&](auto test) {
    return 2 * std::ranges::count_if(numbers, test) > std::ssize(numbers);
  };
  const auto has_fraction = [](absl::string_view cell) {
    return ParseDecimal(cell)->billionths > 0;
  };
  const auto is_year_or_month = [](absl::string_view cell) {
    return IsCompactDate(absl::StrCat(cell, cell.size() == 4 ? "0101" : "01"));
  };
  const std::string name = absl::AsciiStrToLower(heading);
  const bool called_date = absl::StrContains(name, "date") || absl::StrContains(name, "year") ||
                           absl::StrContains(name, "month");
  const bool counts_days =
      mostly(IsSpreadsheetDate) && (called_date || std::ranges::any_of(numbers, has_fraction));
  if (!counts_days && !mostly(IsCompactDate) && !(called_date && mostly(is_year_or_month)))
    return absl::OkStatus();
  return Invalid("times such as ", numbers.front(), " could be dates or seconds; write dates as ",
                 "2021-03-11 09:00, or give --time-unit s");
}

absl::StatusOr<Time> TimestampReader::Read(absl::string_view cell) {
  const std::optional<Decimal> number = ParseDecimal(cell);
  if (!number) return ReadDate(cell);
  if (!given_) {
    const size_t unit = UnitBySize(number->whole);
    if (unit_.value_or(unit) != unit) {
      return BadRow("the time ", cell, " is in ", kUnits[unit].name, " but earlier lines are in ",
                    kUnits[*unit_].name, "; give all times in one unit");
    }
    unit_ = unit;
  }
  const Unit& unit = kUnits[*unit_];
  int64_t nanoseconds = 0;
  if (__builtin_mul_overflow(number->whole, unit.nanoseconds, &nanoseconds) ||
      nanoseconds < 1000 * kEarliest || nanoseconds > 1000 * kLatest) {
    return BadRow("the time ", cell, ", read as ", unit.name, " since 1970, is outside the years ",
                  "1900 to 2199; name the unit with --time-unit");
  }
  return (nanoseconds + number->billionths * unit.nanoseconds / 1'000'000'000) / 1000;
}

absl::StatusOr<Time> TimestampReader::ReadDate(absl::string_view cell) {
  constexpr size_t kMostHours = 1 << 18;
  const Duration minutes = SplitOffMinutes(cell, hour_);
  if (hour_ == last_hour_.first && !hour_.empty()) return last_hour_.second + minutes;
  if (hours_.size() == kMostHours) hours_.clear();
  auto known = hours_.find(hour_);
  if (known == hours_.end()) {
    LINKLOOP_ASSIGN(const Time time, ParseAnyDate(cell));
    known = hours_.emplace(hour_, time - minutes).first;
  }
  last_hour_ = *known;
  return known->second + minutes;
}

absl::StatusOr<Time> TimestampReader::ParseAnyDate(absl::string_view text) {
  if (const std::optional<Time> time = needs_order_ ? std::nullopt : ParseDate(text)) return *time;
  if (order_->year_first) {
    const std::optional<Time> time = ParseDate(text, kYearFirst);
    if (time) return *time;
    return BadRow(Quoted(text), " is not a time with the year first");
  }
  std::optional<bool>& month_first = order_->month_first;
  const Time by_month =
      month_first == false ? kEndOfTime : ParseDate(text, kMonthFirst).value_or(kEndOfTime);
  const Time by_day =
      month_first == true ? kEndOfTime : ParseDate(text, kDayFirst).value_or(kEndOfTime);
  if (by_month == kEndOfTime && by_day == kEndOfTime) {
    if (const std::optional<Time> time = ParseDate(text)) return *time;
    return BadRow(Quoted(text), " is not a time",
                  !needs_order_ || !month_first ? ""
                  : *month_first                ? " with the month first"
                                                : " with the day first",
                  "; write it as 2021-03-11T09:00:00Z or as seconds since 1970");
  }
  needs_order_ = true;
  if (by_month == kEndOfTime || by_day == kEndOfTime) month_first = by_day == kEndOfTime;
  if (order_->misread()) return Failure("the dates have the month first");
  if (!month_first && by_month != by_day && order_->doubt.empty())
    order_->doubt = std::string(text);
  TryYearFirst(text, by_day);
  if (!order_->can_wait) LINKLOOP_TRY(order_->CheckSettled());
  return by_day != kEndOfTime ? by_day : by_month;
}

void TimestampReader::TryYearFirst(absl::string_view text, Time by_day) {
  if (order_->given || by_day == kEndOfTime) return;
  const std::optional<Time> by_year = ParseDate(text, kYearFirst);
  if (!by_year) return;
  if (order_->short_year.empty()) order_->short_year = std::string(text);
  order_->by_day.Add(by_day);
  order_->by_year.Add(*by_year);
}

std::string TimestampReader::Describe() const {
  if (order_->year_first && !unit_) return "dates with the year first";
  if (!needs_order_ || !order_->month_first) return unit_ ? kUnits[*unit_].name : "dates";
  return *order_->month_first ? "dates with the month first" : "dates with the day first";
}

bool LooksLikeTime(absl::string_view cell) {
  const std::optional<Decimal> number = ParseDecimal(cell);
  if (number) return number->whole >= 100'000'000;
  return ParseDate(cell) || ParseDate(cell, kDayFirst) || ParseDate(cell, kMonthFirst) ||
         ParseDate(cell, kYearFirst);
}

bool IsTimeOfDay(absl::string_view cell) {
  return cell.size() >= 4 && absl::ascii_isdigit(cell[0]) && (cell[1] == ':' || cell[2] == ':');
}

bool StopsShortOf(absl::string_view cell, absl::string_view earlier) {
  const auto alike = [](char a, char b) {
    return a == b || (absl::ascii_isdigit(a) && absl::ascii_isdigit(b));
  };
  if (cell.size() >= earlier.size() ||
      !std::equal(cell.begin(), cell.end(), earlier.begin(), alike))
    return false;
  // A fraction may be shorter or missing, as long as nothing follows it.
  const absl::string_view rest = earlier.substr(cell.size());
  const bool in_fraction = rest.find_first_not_of("0123456789", 1) == absl::string_view::npos &&
                           (rest.front() == '.' || (earlier.find('.') < cell.size() &&
                                                    earlier.find('.') == earlier.rfind('.')));
  return !in_fraction && LooksLikeTime(earlier);
}

}  // namespace linkloop
