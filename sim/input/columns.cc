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
#include "sim/input/table_reader.h"
#include "sim/input/timestamp.h"

namespace linkloop {
namespace {

using Row = std::vector<std::string>;
using Rows = std::span<const Row>;
using Places = std::array<std::string, kFieldCount>;  // By Field: a number, a name or nothing.

constexpr std::array kFields = {kSource, kTarget, kTime, kType, kText};
constexpr std::array kFieldNames = {"source", "target", "time", "type", "text"};

// Header names as Simplified() leaves them.
constexpr std::array kHeaderNames = {
    "source src sourceid sourceuser sourceuserid from fromuser fromuserid fromid sender actor "
    "follower",
    "target dst targetid targetuser targetuserid to touser touserid toid destination recipient "
    "receiver followee",
    "timestamp datetime createdat time date ts unixts unixtime timestampms timestamputc epoch",
    "type interaction interactiontype eventtype", "text fulltext tweettext"};

std::optional<size_t> Number(absl::string_view text) {
  uint32_t number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional<size_t>(number) : std::nullopt;
}

bool IsNumber(absl::string_view text) {
  double number = 0;
  return absl::SimpleAtod(text, &number);
}

bool IsType(absl::string_view text) { return TwitterType(text).has_value(); }

absl::StatusOr<Places> ParsePlaces(absl::string_view text, bool& text_to_end) {
  Places wanted;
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
    if (field - kFieldNames.begin() == kText && absl::EndsWith(column, "-")) {
      text_to_end = true;
      column.pop_back();
    }
    if (column.empty() || Number(column) == 0) {
      return Invalid("--columns has ", Quoted(part), "; give a number from 1 or a header name");
    }
  }
  return wanted;
}

// The columns of `row` that bear the name wanted for the field, or else a usual name for it.
std::vector<size_t> ColumnsNamed(const Row& row, Field field, const std::string& wanted) {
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
  return OpensComment(first) || std::ranges::none_of(row, LooksLikeTime);
}

bool AllWords(const Row& row) {
  const auto has_value = [](const std::string& cell) {
    return IsNumber(cell) || LooksLikeTime(cell);
  };
  return row.size() > 1 && !row.back().empty() && std::ranges::none_of(row, has_value);
}

// Without times, a row of words may well be a link. It is not if numbers follow it, or if it is a
// usual pair of headings that never come again. pandas gives its index an empty one.
bool HeadsLinks(Rows rows) {
  const Row& first = rows.front();
  const Rows rest = rows.subspan(1);
  if (rest.empty() || first.size() < 2) return false;
  if (first.front().empty() && first.size() > 2) return true;
  const auto has_number = [](const Row& row) { return IsNumber(row.front()); };
  const auto repeats = [&](const Row& row) {
    return std::ranges::find_first_of(row, first) != row.end();
  };
  constexpr absl::string_view kPairs =
      " u,v i,j node1,node2 user1,user2 id1,id2 nodea,nodeb head,tail user,item user,friend ";
  const bool usual = absl::StrContains(
      kPairs, absl::StrCat(" ", Simplified(first[0]), ",", Simplified(first[1]), " "));
  return AllWords(first) &&
         (std::ranges::all_of(rest, has_number) || (usual && std::ranges::none_of(rest, repeats)));
}

// The header is the first row before any time that names both users, and the rows above it are
// titles. Failing that it is a row of words after the comments, or else the last comment if that
// names both users and is as wide as the data.
void FindHeader(Rows rows, const Places& wanted, bool timed, Columns& columns) {
  const auto names_users = [&](const Row& row) {
    return !ColumnsNamed(row, kSource, wanted[kSource]).empty() &&
           !ColumnsNamed(row, kTarget, wanted[kTarget]).empty();
  };
  size_t& next = columns.rows_before;
  for (size_t i = 0; i < rows.size() && std::ranges::none_of(rows[i], LooksLikeTime); ++i) {
    if (!names_users(rows[i]) || IsComment(rows[i])) continue;
    columns.header = rows[i];
    next = i + 1;
    return;
  }
  while (next < rows.size() && IsComment(rows[next])) ++next;
  if (!timed && absl::StartsWith(rows.front().front(), "%%MatrixMarket")) {
    next = std::min(next + 1, rows.size());  // The sizes.
  } else if (next < rows.size() &&
             (timed ? AllWords(rows[next]) : HeadsLinks(rows.subspan(next)))) {
    columns.header = rows[next++];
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

bool MostlyTimes(Rows data, size_t column) {
  const auto has_time = [&](const Row& row) {
    return column < row.size() && LooksLikeTime(row[column]);
  };
  return 2 * std::ranges::count_if(data, has_time) >= std::ssize(data);
}

// The numbers in a column.
std::vector<double> Numbers(Rows data, size_t column) {
  std::vector<double> numbers;
  for (const Row& row : data) {
    double number = 0;
    if (column < row.size() && absl::SimpleAtod(row[column], &number)) numbers.push_back(number);
  }
  return numbers;
}

// Long ids pass for times, but are spread over more decades than a log is.
bool IsLikelierTimeThanThird(Rows data, size_t column) {
  if (!MostlyTimes(data, column)) return false;
  if (Numbers(data, column).empty()) return column == 0 || !Numbers(data, 2).empty();
  const auto spread = [&](size_t one) {
    const std::vector<double> numbers = Numbers(data, one);
    return numbers.empty() ? 1 : std::ranges::max(numbers) / std::ranges::min(numbers);
  };
  return spread(column) < 1.3 && spread(2) > 1.3;
}

// Whether the first column does, in more rows than `chance` might.
bool CountsRows(Rows data, size_t chance = 4) {
  const std::vector<double> numbers = Numbers(data, 0);
  const auto skips = [](double a, double b) { return b != a + 1; };
  return numbers.size() > chance && std::ranges::adjacent_find(numbers, skips) == numbers.end();
}

// Without a header the time is third, or fourth after a weight or a type. Small numbers in third
// place pass for times only if they rise as a clock does.
absl::StatusOr<size_t> TimeByContent(Rows data) {
  const Row& first = data.front();
  if (first.size() < 3) return Invalid("the first row has no third column for the time");
  if (IsLikelierTimeThanThird(data, 0))
    return Invalid("column 1 (", Quoted(first[0]), ") looks like the time");
  if (MostlyTimes(data, 3) && CountsRows(data)) return Invalid("column 1 looks like a row number");
  if (MostlyTimes(data, 2) && IsLikelierTimeThanThird(data, 3))
    return Invalid("column 3 (", Quoted(first[2]),
                   ") looks like an id, and column 4 like the time");
  if (MostlyTimes(data, 2)) return 2;
  if (MostlyTimes(data, 3) && (AllCells(data, 2, IsNumber) || AllCells(data, 2, IsType))) return 3;
  const std::vector<double> third = Numbers(data, 2);
  if (third.size() == data.size() && first.size() == 3 && std::ranges::is_sorted(third) &&
      third.back() > 100) {
    return 2;
  }
  return Invalid("column 3 (", Quoted(first[2]), ") looks like a ",
                 IsNumber(first[2]) ? "weight" : "word", ", not a time");
}

absl::StatusOr<std::optional<size_t>> Locate(Field field, const std::string& wanted,
                                             const Row& header, Rows data) {
  using Column = std::optional<size_t>;
  if (const Column number = Number(wanted)) {
    const size_t width = std::ranges::max(data, {}, &Row::size).size();
    if (*number > width) return Invalid("there is no column ", *number, ", only ", width);
    return Column(*number - 1);
  }
  if (header.empty()) {
    if (!wanted.empty()) return Invalid("there is no header to find ", Quoted(wanted), " in");
    if (field == kTime) return TimeByContent(data);
    if (field == kText) return Column();
    if (field != kType) return Column(field);
    for (const size_t column : {3, 2}) {
      if (column < data.front().size() && AllCells(data, column, IsType)) return column;
    }
    return Column();
  }
  const std::vector<size_t> found = ColumnsNamed(header, field, wanted);
  if (found.size() == 1) return Column(found.front());
  if (field == kTime && found.size() == 2) {
    const auto [date, clock] = std::minmax(found[0], found[1]);
    if (clock == date + 1 && AllCells(data, clock, IsTimeOfDay)) return Column(date);
  }
  if (field >= kType && wanted.empty()) return Column();
  return Invalid(found.empty() ? "no " : "more than one ", kFieldNames[field], " column",
                 wanted.empty() ? "" : " called " + Quoted(wanted), " among ",
                 absl::StrJoin(header, ", ", [](std::string* out, const std::string& name) {
                   out->append(Quoted(name));
                 }));
}

}  // namespace

bool NamesUsers(const std::vector<std::string>& row) {
  return !ColumnsNamed(row, kSource, "").empty() && !ColumnsNamed(row, kTarget, "").empty();
}

bool HasRowNames(const Row& header, Rows rows) {
  const auto is_wider = [&](const Row& row) { return row.size() == header.size() + 1; };
  const auto fills_last = [](const Row& row) { return !row.back().empty(); };
  return !header.empty() && std::ranges::all_of(rows, is_wider) &&
         std::ranges::any_of(rows, fills_last);
}

std::string Simplified(absl::string_view name) {
  std::string simple = absl::AsciiStrToLower(name);
  std::erase_if(simple, [](char c) { return absl::ascii_ispunct(c) || absl::ascii_isspace(c); });
  return simple;
}

absl::StatusOr<Columns> FindColumns(absl::string_view wanted_text, const std::vector<Row>& rows,
                                    bool timed) {
  Columns columns;
  LINKLOOP_ASSIGN(const Places wanted, ParsePlaces(wanted_text, columns.text_to_end));
  const std::string advice =
      absl::StrCat("; name the columns, as in --columns source=1,target=2", timed ? ",time=3" : "");
  if (!rows.empty()) FindHeader(rows, wanted, timed, columns);
  const Rows data = Rows(rows).subspan(columns.rows_before);
  if (data.empty()) return absl::NotFoundError("there are no events in it");
  if (HasRowNames(columns.header, data) && !columns.text_to_end) {
    if (data.front().front() == "1" && CountsRows(data, 2)) {
      columns.header.insert(columns.header.begin(), "");
    } else if (!Number(wanted[kSource]) || !Number(wanted[kTarget]) ||
               (timed && !Number(wanted[kTime]))) {
      return Invalid("the rows have one cell more than the header has names", advice);
    } else {
      columns.header.clear();
    }
  }
  for (size_t i = 0; !timed && i < columns.header.size(); ++i) {
    const std::vector<double> labels = Numbers(data, i);
    if (Simplified(columns.header[i]) == "label" && !labels.empty()) {
      return Invalid("the column ", Quoted(columns.header[i]),
                     " may mark rows that are no link; keep only the links, without it");
    }
  }
  for (const Field field : kFields) {
    if (!timed && (field == kTime || field == kType)) continue;
    const auto column = Locate(field, wanted[field], columns.header, data);
    if (!column.ok()) return Invalid(column.status().message(), advice);
    const auto* const same = std::find(columns.of.begin(), columns.of.begin() + field, *column);
    if (same == columns.of.begin() + field || !*column) {
      columns.of[field] = *column;
    } else if (field < kType || !wanted[field].empty()) {
      return Invalid("column ", **column + 1, " would be both ",
                     kFieldNames[same - columns.of.begin()], " and ", kFieldNames[field], advice);
    }
  }
  return columns;
}

std::vector<absl::string_view> Columns::Sample(Field field, const std::vector<Row>& rows) const {
  std::vector<absl::string_view> cells;
  for (const Row& row : Rows(rows).subspan(rows_before)) {
    if (*of[field] < row.size()) cells.emplace_back(row[*of[field]]);
  }
  return cells;
}

std::string Columns::Describe() const {
  std::vector<std::string> parts;
  for (const Field field : kFields) {
    if (!of[field]) continue;

    parts.push_back(absl::StrCat(
        kFieldNames[field], " = ",
        heading(field).empty() ? absl::StrCat("column ", *of[field] + 1) : Quoted(heading(field)),
        field == kText && text_to_end ? " onward" : ""));
  }
  return absl::StrJoin(parts, ", ");
}

std::optional<absl::string_view> TwitterType(absl::string_view cell) {
  constexpr std::array<std::array<const char*, 3>, 4> kSpellings = {{{"retweet", "rt", "retweeted"},
                                                                     {"mention", "mt", "mentioned"},
                                                                     {"reply", "re", "replied_to"},
                                                                     {"quote", "qt", "quoted"}}};
  for (const auto& spellings : kSpellings) {
    if (std::ranges::any_of(spellings,
                            [&](const char* one) { return absl::EqualsIgnoreCase(cell, one); }))
      return spellings.front();
  }
  return std::nullopt;
}

}  // namespace linkloop
