#include "sim/input/columns.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/timestamp.h"

namespace linkloop {
namespace {

using Row = std::vector<std::string>;
using Rows = std::span<const Row>;
using Wanted = std::array<std::string, 4>;  // By Field: a number, a name or nothing.

constexpr std::array<Field, 4> kFields = {kSource, kTarget, kTime, kType};
constexpr std::array<const char*, 4> kFieldNames = {"source", "target", "time", "type"};
constexpr const char* kAdvice = "; name the columns, as in --columns source=1,target=2,time=3";

// Header names as Simplified() leaves them, the likeliest first.
constexpr std::array<const char*, 4> kHeaderNames = {
    "source src sourceid sourceuser from fromuser fromid sender actor",
    "target dst targetid targetuser to touser toid destination recipient receiver",
    "timestamp datetime createdat time date ts unixts unixtime timestampms timestamputc epoch",
    "type interaction interactiontype eventtype"};

std::string Simplified(absl::string_view name) {
  std::string simple = absl::AsciiStrToLower(name);
  std::erase_if(simple, [](char c) { return absl::ascii_ispunct(c) || absl::ascii_isspace(c); });
  return simple;
}

std::optional<size_t> Number(absl::string_view text) {
  uint32_t number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional<size_t>(number) : std::nullopt;
}

absl::StatusOr<Wanted> ParseWanted(absl::string_view text) {
  Wanted wanted;
  for (const absl::string_view part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::pair<absl::string_view, absl::string_view> pair =
        absl::StrSplit(part, absl::MaxSplits('=', 1));
    const absl::string_view name = absl::StripAsciiWhitespace(pair.first);
    const auto* const field = std::find(kFieldNames.begin(), kFieldNames.end(), name);
    if (field == kFieldNames.end()) {
      return UnknownName("--columns field", name, {kFieldNames.begin(), kFieldNames.end()});
    }
    std::string& column = wanted[field - kFieldNames.begin()];
    if (!column.empty()) return Invalid("--columns names ", name, " twice");
    column = std::string(absl::StripAsciiWhitespace(pair.second));
    if (column.empty() || Number(column) == 0) {
      return Invalid("--columns has ", Quoted(part), "; give a number from 1 or a header name");
    }
  }
  return wanted;
}

// The columns of `row` that bear the name wanted for the field, or else a usual name for it.
std::vector<size_t> Named(const Row& row, Field field, const std::string& wanted) {
  std::vector<size_t> found;
  const auto collect = [&](absl::string_view name) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (!name.empty() && Simplified(row[i]) == name) found.push_back(i);
    }
  };
  if (!wanted.empty() && !Number(wanted)) {
    collect(Simplified(wanted));
  } else {
    for (const absl::string_view name : absl::StrSplit(kHeaderNames[field], ' ')) collect(name);
  }
  return found;
}

bool IsComment(const Row& row) {
  const std::string& first = row.front();
  if (!absl::StartsWith(first, "#") && !absl::StartsWith(first, "%")) return false;
  return first.size() == 1 || first[1] == ' ' || std::ranges::none_of(row, LooksLikeTime);
}

bool HasNumberOrTime(const Row& row) {
  return std::ranges::any_of(row, [](const std::string& cell) {
    double number = 0;
    return absl::SimpleAtod(cell, &number) || LooksLikeTime(cell);
  });
}

// The header is the last row of words before the data, and rows above it are titles. A comment
// counts only if it names both users and has the data's own layout.
void FindHeader(Rows rows, const Wanted& wanted, Columns& columns) {
  const auto names_users = [&](const Row& row) {
    return !Named(row, kSource, wanted[kSource]).empty() &&
           !Named(row, kTarget, wanted[kTarget]).empty();
  };
  size_t words = 0;
  for (size_t i = 0; i < rows.size() && std::ranges::none_of(rows[i], LooksLikeTime); ++i) {
    if (names_users(rows[i]) && !IsComment(rows[i])) words = i + 1;
    if (words > 0) break;
  }
  size_t& next = columns.rows_before = words;
  if (words == 0) {
    while (next < rows.size() && IsComment(rows[next])) ++next;
    if (next < rows.size() && !HasNumberOrTime(rows[next])) words = ++next;
  }
  if (words > 0) {
    columns.header = rows[words - 1];
  } else if (next > 0 && next < rows.size()) {
    Row comment = rows[next - 1];
    if (Simplified(comment.front()).empty()) comment.erase(comment.begin());
    if (comment.size() == rows[next].size() && names_users(comment)) columns.header = comment;
  }
}

template <typename Test>
bool AllCells(Rows rows, size_t column, Test test) {
  return std::ranges::all_of(
      rows, [&](const Row& row) { return column >= row.size() || test(row[column]); });
}

// Without a header the time is third, or fourth after a weight or a type. Small numbers in third
// place pass for times only if they rise as a clock does.
absl::StatusOr<size_t> TimeByContent(Rows data) {
  const Row& first = data.front();
  if (first.size() < 3) return Invalid("no time column: the first row has only ", first.size());
  const auto mostly_times = [&](size_t column) {
    return 2 * std::ranges::count_if(data,
                                     [&](const Row& row) {
                                       return column < row.size() && LooksLikeTime(row[column]);
                                     }) >
           std::ssize(data);
  };
  if (mostly_times(2)) return 2;
  if (mostly_times(3)) return 3;
  double last = 0;
  const bool rising = AllCells(data, 2, [&](const std::string& cell) {
    const double before = last;
    return absl::SimpleAtod(cell, &last) && last >= before;
  });
  if (rising && last > 100 && first.size() == 3) return 2;
  return Invalid("column 3 (", Quoted(first[2]), ") looks like a ",
                 absl::SimpleAtod(first[2], &last) ? "weight" : "word", ", not a time");
}

absl::StatusOr<std::optional<size_t>> Locate(Field field, const std::string& wanted,
                                             const Row& header, Rows data) {
  using Column = std::optional<size_t>;
  if (const Column number = Number(wanted)) return Column(*number - 1);
  if (header.empty()) {
    if (!wanted.empty()) return Invalid("there is no header to find ", Quoted(wanted), " in");
    if (field == kTime) return TimeByContent(data);
    if (field != kType) return Column(field);
    for (const size_t column : {3, 2}) {
      if (column < data.front().size() && AllCells(data, column, [](const std::string& cell) {
            return TwitterType(cell).has_value();
          }))
        return column;
    }
    return Column();
  }
  const std::vector<size_t> found = Named(header, field, wanted);
  if (found.size() == 1) return Column(found.front());
  if (field == kType && wanted.empty()) return Column();
  return Invalid(found.empty() ? "no " : "more than one ", kFieldNames[field], " column",
                 wanted.empty() ? "" : " called " + Quoted(wanted), " among ",
                 absl::StrJoin(header, ", ", [](std::string* out, const std::string& name) {
                   out->append(Quoted(name));
                 }));
}

}  // namespace

absl::StatusOr<Columns> FindColumns(absl::string_view wanted_text, const std::vector<Row>& rows) {
  LINKLOOP_ASSIGN(const Wanted wanted, ParseWanted(wanted_text));
  Columns columns;
  FindHeader(rows, wanted, columns);
  const Rows data = Rows(rows).subspan(columns.rows_before);
  if (data.empty()) return Invalid("there are no events in it");
  for (const Field field : kFields) {
    const auto column = Locate(field, wanted[field], columns.header, data);
    if (!column.ok()) return Invalid(column.status().message(), kAdvice);
    const auto* const same = std::find(columns.of.begin(), columns.of.begin() + field, *column);
    if (same == columns.of.begin() + field) {
      columns.of[field] = *column;
    } else if (field != kType || !wanted[kType].empty()) {
      return Invalid("column ", **column + 1, " would be both ",
                     kFieldNames[same - columns.of.begin()], " and ", kFieldNames[field], kAdvice);
    }
  }
  return columns;
}

std::string Columns::Describe() const {
  std::vector<std::string> parts;
  for (const Field field : kFields) {
    if (!of[field]) continue;
    const size_t column = *of[field];
    parts.push_back(absl::StrCat(
        kFieldNames[field], " = ",
        column < header.size() ? Quoted(header[column]) : absl::StrCat("column ", column + 1)));
  }
  return absl::StrJoin(parts, ", ");
}

std::optional<absl::string_view> TwitterType(absl::string_view cell) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kTypes = {
      {{"rt", "retweet"}, {"mt", "mention"}, {"re", "reply"}, {"qt", "quote"}}};
  for (const auto& [code, name] : kTypes) {
    if (absl::EqualsIgnoreCase(cell, code) || absl::EqualsIgnoreCase(cell, name)) return name;
  }
  return std::nullopt;
}

}  // namespace linkloop
