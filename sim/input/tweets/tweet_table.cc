#include "sim/input/tweets/tweet_table.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/status.h"
#include "sim/input/columns.h"
#include "sim/input/faults.h"
#include "sim/input/id_reader.h"
#include "sim/input/tweets/tweet_json.h"

namespace linkloop {
namespace {

enum Part {
  kId,
  kAuthor,
  kMade,
  kHandle,
  kWords,
  kRetweeted,
  kRetweetedAuthor,
  kRetweetedHandle,
  kParent,
  kParentAuthor,
  kParentHandle,
  kQuoted,
  kQuotedAuthor,
  kQuotedHandle,
  kMentionIds,
  kMentionHandles,
  kMentionsJson,
  kReferencesJson,
  kEmbeddedAs,
  kCollectedVia,
  kIsRetweet,
  kPartCount
};

struct Collector {
  const char* name;
  // By Part. A table is the collector's if it has the first three, and a column of a target.
  std::array<const char*, kPartCount> headings;
};

// clang-format off
constexpr std::array<Collector, 3> kCollectors = {{
    {"twarc",
     {"id", "author_id", "created_at", "author.username", "text",
      "referenced_tweets.retweeted.id", "retweeted_user_id", "retweeted_username",
      "referenced_tweets.replied_to.id", "in_reply_to_user_id", "in_reply_to_username",
      "referenced_tweets.quoted.id", "quoted_user_id", "quoted_username",
      "", "", "entities.mentions", "referenced_tweets", "type", "", ""}},
    {"rtweet",
     {"status_id", "user_id", "created_at", "screen_name", "text",
      "retweet_status_id", "retweet_user_id", "retweet_screen_name",
      "reply_to_status_id", "reply_to_user_id", "reply_to_screen_name",
      "quoted_status_id", "quoted_user_id", "quoted_screen_name",
      "mentions_user_id", "mentions_screen_name", "", "", "", "", "is_retweet"}},
    {"twitwi",
     {"id", "user_id", "timestamp_utc", "user_screen_name", "text",
      "retweeted_id", "retweeted_user_id", "retweeted_user",
      "to_tweetid", "to_userid", "to_username",
      "quoted_id", "quoted_user_id", "quoted_user",
      "mentioned_ids", "mentioned_names", "", "", "", "collected_via", ""}}}};
// clang-format on

struct Layout {
  const Collector* collector = nullptr;
  size_t rows_before = 0;
  size_t width = 0;
  size_t least_width = 0;  // twarc's last heading is empty, and its rows may lack that cell.
  std::array<std::optional<size_t>, kPartCount> of{};
};

std::optional<Layout> FindLayout(const Preview& rows) {
  constexpr size_t kMostTitles = 10;
  for (size_t index = 0; index < std::min(rows.size(), kMostTitles); ++index) {
    std::vector<std::string> header;
    std::ranges::transform(rows[index], std::back_inserter(header), Simplified);
    for (const Collector& collector : kCollectors) {
      Layout layout = {&collector, index + 1, header.size(),
                       header.size() - (header.back().empty() ? 1 : 0)};
      for (size_t part = 0; part < kPartCount; ++part) {
        const auto found = std::ranges::find(header, Simplified(collector.headings[part]));
        if (found != header.end() && !found->empty()) layout.of[part] = found - header.begin();
      }
      const auto has = [&](Part part) { return layout.of[part].has_value(); };
      if (has(kId) && has(kAuthor) && has(kMade) &&
          std::ranges::any_of(std::array{kRetweeted, kRetweetedAuthor, kParentAuthor, kMentionIds,
                                         kMentionsJson, kReferencesJson},
                              has)) {
        return layout;
      }
    }
  }
  return std::nullopt;
}

// rtweet puts an x before ids to keep them from spreadsheets, and twarc can write them as JSON.
absl::string_view Bare(absl::string_view id) {
  if (id.size() > 1 && id.front() == '"' && id.back() == '"') return id.substr(1, id.size() - 2);
  const bool prefixed = absl::StartsWith(id, "x") &&
                        (id == "xNA" || std::ranges::all_of(id.substr(1), absl::ascii_isdigit));
  return prefixed ? id.substr(1) : id;
}

class RowReader {
 public:
  RowReader(const Layout& layout, const TimestampReader& times, TweetLog& tweets, LogBuilder& log)
      : layout_(layout), times_(times), json_(times, tweets, log), tweets_(tweets) {}

  absl::Status Read(Cells cells, uint64_t place) {
    cells_ = cells;
    if (cells.size() < layout_.least_width || cells.size() > layout_.width) {
      return BadRow("the row has ", cells.size(), " cells, and the header ", layout_.width);
    }
    if (Simplified(Cell(kId)) == Simplified(layout_.collector->headings[kId]))
      return absl::OkStatus();
    status_ = absl::OkStatus();
    Tweet tweet = {.id = Id(Cell(kId)),
                   .author = {Id(Cell(kAuthor)), Handle(Cell(kHandle))},
                   .time = 0,
                   .text = "",
                   .retweeted = ReferenceAt(kRetweeted),
                   .replied_to = ReferenceAt(kParent),
                   .quoted = ReferenceAt(kQuoted),
                   .mentions = Mentions()};
    LINKLOOP_TRY(status_);
    // Its mentions are the original's, even if the table has lost whose that is.
    if (!tweet.retweeted.any() && absl::EqualsIgnoreCase(Cell(kIsRetweet), "true"))
      tweet.retweeted.tweet = "unknown";
    const bool embedded = IsEmbedded();
    if (tweet.author.id.empty() && tweet.author.handle.empty()) {
      return embedded ? absl::OkStatus() : BadRow("the tweet has no author");
    }
    LINKLOOP_ASSIGN(tweet.time, times_.Read(Bare(Cell(kMade))));
    LINKLOOP_TRY(ReadJsonAndText(tweet));
    if (!embedded) return tweets_.Add(tweet, place);
    tweets_.Learn(tweet, tweet.time);
    return absl::OkStatus();
  }

 private:
  absl::string_view Cell(int part) const {
    const size_t column = layout_.of[part].value_or(cells_.size());
    return column < cells_.size() ? cells_[column] : "";
  }

  absl::string_view Id(absl::string_view cell) {
    cell = Bare(cell);
    status_.Update(ids_.Read(cell));
    return cell;
  }

  static absl::string_view Handle(absl::string_view cell) {
    if (absl::StartsWith(cell, "\"")) cell = Bare(cell);
    return cell == "NA" || cell == "null" ? "" : cell;
  }

  // The parts of its author follow that of the tweet.
  Reference ReferenceAt(Part tweet) {
    return {Id(Cell(tweet)), {Id(Cell(tweet + 1)), Handle(Cell(tweet + 2))}};
  }

  // twitwi may leave an id out of its list, so the lists pair up only if they are equally long.
  std::vector<Account> Mentions() {
    const auto list = [&](Part part) -> std::vector<absl::string_view> {
      absl::string_view cell = Cell(part);
      if (absl::StrContains(cell, '|')) return absl::StrSplit(cell, '|');
      // People join R's lists in their own ways.
      if (absl::ConsumePrefix(&cell, "character(0")) return {};
      return absl::StrSplit(absl::StripPrefix(cell, "c("), absl::ByAnyChar(" ,;()[]'\"\n"),
                            absl::SkipEmpty());
    };
    const std::vector<absl::string_view> ids = list(kMentionIds);
    const std::vector<absl::string_view> handles = list(kMentionHandles);
    std::vector<Account> mentions;
    mentions.reserve(std::max(ids.size(), handles.size()));
    const bool paired = ids.size() == handles.size();
    for (size_t i = 0; i < ids.size(); ++i)
      mentions.push_back({Id(ids[i]), paired ? Handle(handles[i]) : ""});
    for (size_t i = 0; ids.empty() && i < handles.size(); ++i)
      mentions.push_back({"", Handle(handles[i])});
    return mentions;
  }

  bool IsEmbedded() const {
    const absl::string_view type = Handle(Cell(kEmbeddedAs));
    if (type == "retweeted" || type == "quoted" || type == "replied_to") return true;
    const std::vector<absl::string_view> ways = absl::StrSplit(Cell(kCollectedVia), '|');
    return std::ranges::all_of(ways, [](absl::string_view way) {
      return way == "retweet" || way == "quote" || way == "thread";
    });
  }

  absl::Status ReadJsonAndText(Tweet& tweet) {
    json_.ClearCells();
    for (const auto& [part, key] :
         {std::pair(kMentionsJson, "mentions"), {kReferencesJson, "referenced_tweets"}}) {
      if (!Handle(Cell(part)).empty()) LINKLOOP_TRY(json_.ReadCell(key, Cell(part), tweet));
    }

    if (!tweets_.keeps_text()) return absl::OkStatus();
    const absl::string_view text = Cell(kWords);
    const bool is_json = layout_.of[kReferencesJson] && absl::StartsWith(text, "\"");
    if (is_json && json_.ReadCell("text", text, tweet).ok()) return absl::OkStatus();
    tweet.text = text_ = absl::StrReplaceAll(text, {{"\\n", "\n"}});
    return absl::OkStatus();
  }

  const Layout& layout_;
  TimestampReader times_;
  TweetJson json_;
  TweetLog& tweets_;
  IdReader ids_{{}};

  // Of the row in hand.
  Cells cells_;
  absl::Status status_;
  std::string text_;
};

}  // namespace

std::optional<absl::string_view> CollectorOf(const Preview& rows) {
  const std::optional<Layout> layout = FindLayout(rows);
  return layout ? std::optional<absl::string_view>(layout->collector->name) : std::nullopt;
}

absl::Status ReadTweetTable(TableReader& table, TimestampReader times, TweetLog& tweets,
                            LogBuilder& log) {
  Layout layout = *FindLayout(table.preview());
  const auto rows = std::span(table.preview()).subspan(layout.rows_before);
  if (HasRowNames(table.preview()[layout.rows_before - 1], rows)) {
    ++layout.width;
    ++layout.least_width;
    for (std::optional<size_t>& column : layout.of) {
      if (column) ++*column;
    }
  }
  std::vector<absl::string_view> sample;
  for (const std::vector<std::string>& row : rows) {
    if (*layout.of[kMade] < row.size()) sample.emplace_back(row[*layout.of[kMade]]);
  }
  LINKLOOP_TRY(AtRow(table.name() + ": ", times.Survey(sample, "date")));
  RowReader reader(layout, times, tweets, log);
  LINKLOOP_TRY(table.Skip(layout.rows_before));
  while (true) {
    const absl::StatusOr<Cells> cells = table.Next();
    if (cells.ok() && cells->empty()) return absl::OkStatus();
    const uint64_t place = log.PlaceOf(table.line());
    const bool cut = cells.ok() && table.row_is_unfinished() && cells->size() < layout.least_width;
    LINKLOOP_TRY(log.Judge(place, !cells.ok() ? cells.status()
                                  : cut       ? CutShort()
                                              : reader.Read(*cells, place)));
  }
}

}  // namespace linkloop
