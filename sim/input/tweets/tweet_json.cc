#include "sim/input/tweets/tweet_json.h"

#include <simdjson.h>

#include <deque>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/spelling.h"
#include "core/status.h"
#include "sim/input/faults.h"
#include "sim/input/id_reader.h"
#include "sim/stop.h"

namespace linkloop {

// One object that may be a tweet, or a page of them.
struct JsonRecord {
  Tweet tweet;
  absl::string_view time;
  absl::string_view type;  // What it is to the tweet that refers to it.
  bool has_text = false;
  bool embedded = false;
  bool extended = false;  // Whether it has its whole text and mentions.
};

namespace {

namespace json = simdjson::ondemand;

static_assert(LineReader::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr int kMostDepth = 16;  // Of records within records.
constexpr size_t kLongestDocument = 1 << 30;

bool Is(json::json_type type, json::value& value) { return value.type() == type; }

// Keys have no escapes.
std::string_view KeyOf(json::field& field) {
  const char* const key = field.key().raw();
  const char* end = key;
  while (*end != '"') ++end;
  return {key, end};
}

// An id, handle or date, which has no escapes either. A number is its digits, and null is empty.
absl::string_view Token(json::value& value) {
  const std::string_view raw = value.raw_json_token();
  const absl::string_view token = absl::StripTrailingAsciiWhitespace({raw.data(), raw.size()});
  if (token.size() >= 2 && token.front() == '"') return token.substr(1, token.size() - 2);
  return !token.empty() && absl::ascii_isdigit(token.front()) ? token : "";
}

template <typename Visit>
void ForEachField(json::value& value, Visit visit) {
  if (!Is(json::json_type::object, value)) return;
  for (json::field field : value.get_object()) {
    if (!visit(KeyOf(field), field.value())) return;
  }
}

// For each element of an array, or else for the value itself.
template <typename Visit>
void ForEachElement(json::value& value, Visit visit) {
  if (!Is(json::json_type::array, value)) return visit(value);
  for (json::value element : value.get_array()) visit(element);
}

// `id` comes as a number too, which a tool on the way may have rounded.
void ReadId(bool as_text, json::value& value, absl::string_view& id) {
  if (const absl::string_view token = Token(value); !token.empty() && (as_text || id.empty()))
    id = token;
}

void ReadAccount(json::value& value, Account& account) {
  bool exact = false;
  ForEachField(value, [&](std::string_view key, json::value& inner) {
    if (key == "id" || key == "id_str") {
      exact = exact || Is(json::json_type::string, inner);
      ReadId(key == "id_str", inner, account.id);
    } else if (key == "screen_name" || key == "username") {
      account.handle = Token(inner);
    }
    return !exact || account.handle.empty();
  });
}

void ReadMentions(json::value& entities, Tweet& tweet) {
  ForEachField(entities, [&](std::string_view key, json::value& list) {
    if (key != "user_mentions" && key != "mentions") return true;
    tweet.mentions.clear();
    ForEachElement(list, [&](json::value& one) {
      Account& account = tweet.mentions.emplace_back();
      // twarc-csv lists bare handles.
      if (Is(json::json_type::string, one)) account.handle = absl::StripPrefix(Token(one), "@");
      ReadAccount(one, account);
    });
    return false;
  });
}

// The fields that say who and what a tweet is about, and hold no other record.
void ReadFlatField(std::string_view key, json::value& value, JsonRecord& record) {
  Tweet& tweet = record.tweet;
  if (key == "id" || key == "id_str") {
    ReadId(key == "id_str", value, tweet.id);
  } else if (key == "created_at") {
    record.time = Token(value);
  } else if (key == "user" || key == "author") {
    ReadAccount(value, tweet.author);
  } else if (key == "author_id") {
    ReadId(true, value, tweet.author.id);
  } else if (key == "entities") {
    if (!record.extended) ReadMentions(value, tweet);
  } else if (key == "in_reply_to_user_id" || key == "in_reply_to_user_id_str") {
    ReadId(key.ends_with("str"), value, tweet.replied_to.author.id);
  } else if (key == "in_reply_to_screen_name") {
    tweet.replied_to.author.handle = Token(value);
  } else if (key == "in_reply_to_user") {
    ReadAccount(value, tweet.replied_to.author);
  } else if (key == "quoted_status_id" || key == "quoted_status_id_str") {
    ReadId(key.ends_with("str"), value, tweet.quoted.tweet);
  } else if (key == "type") {
    record.type = Token(value);
  }
}

// Those of the first lines that are not empty.
std::vector<absl::string_view> FirstLines(absl::string_view prefix) {
  constexpr size_t kLines = 3;
  std::vector<absl::string_view> lines;
  for (const absl::string_view line : absl::StrSplit(prefix, '\n', absl::SkipWhitespace())) {
    lines.push_back(absl::StripAsciiWhitespace(line));
    if (lines.size() == kLines) break;
  }
  return lines;
}

bool IsWholeRecord(absl::string_view line) {
  return absl::StartsWith(line, "{\"") && absl::EndsWith(line, "}");
}

}  // namespace

bool IsJson(absl::string_view prefix) {
  if (std::ranges::any_of(FirstLines(prefix), IsWholeRecord)) return true;
  prefix = absl::StripLeadingAsciiWhitespace(prefix);
  if (absl::ConsumePrefix(&prefix, "[")) prefix = absl::StripLeadingAsciiWhitespace(prefix);
  return absl::ConsumePrefix(&prefix, "{") &&
         absl::StartsWith(absl::StripLeadingAsciiWhitespace(prefix), "\"");
}

class TweetJson::Parser {
 public:
  Parser(TimestampReader times, TweetLog& tweets, LogBuilder& log)
      : times_(std::move(times)), tweets_(tweets), log_(log) {}

  absl::Status ReadLines(LineReader& lines) {
    for (absl::string_view line;;) {
      LINKLOOP_ASSIGN(const bool more, lines.Next(line));
      if (!more) return absl::OkStatus();
      line = absl::StripAsciiWhitespace(line);
      if (line.empty()) continue;
      const uint64_t place = log_.PlaceOf(lines.number());
      absl::Status status = Parse(parser_, line, [&](json::value& value) { ReadTop(value); });
      if (!status.ok() && lines.unfinished()) status = CutShort();
      if (status.ok()) status = AddRecords(place);
      Clear();
      LINKLOOP_TRY(log_.Judge(place, status));
    }
  }

  // Such a file has no lines to name, or to go on from after an error.
  absl::Status ReadDocument(LineReader& lines) {
    LINKLOOP_ASSIGN(const absl::string_view text, lines.Rest(kLongestDocument));
    const uint64_t place = log_.PlaceOf(0);
    try {
      json::document_stream documents = parser_.iterate_many(text.data(), text.size(), text.size());
      for (json::document_reference document : documents) {
        json::value all = document.get_value();
        absl::Status status;
        ForEachElement(all, [&](json::value& value) {
          if (!status.ok()) return;
          ReadTop(value);
          status = log_.Judge(place, AddRecords(place));
          status.Update(CheckStop());
          Clear();
        });
        LINKLOOP_TRY(status);
      }
      if (documents.truncated_bytes() == 0) return absl::OkStatus();
      return Invalid(lines.name(), " ends within its JSON; mend its end");
    } catch (const simdjson::simdjson_error& error) {
      return Invalid(lines.name(), ": ", Fault(error.error()).message());
    }
  }

  absl::Status ReadCell(absl::string_view key, absl::string_view cell, Tweet& tweet) {
    std::string& text = cells_.emplace_back(
        key == "mentions" ? absl::StrCat("{\"entities\":{\"mentions\":", cell, "}}")
                          : absl::StrCat("{\"", key, "\":", cell, "}"));
    const size_t size = text.size();
    text.resize(size + LineReader::kPadding);
    JsonRecord record;
    record.tweet = std::move(tweet);
    absl::Status status = Parse(key == "text" ? text_parser_ : parser_, {text.data(), size},
                                [&](json::value& value) { ReadFields(value, 0, record); });
    tweet = std::move(record.tweet);
    for (const JsonRecord& inner : records_) tweets_.Learn(inner.tweet, tweet.time);
    Clear();
    return status;
  }

  void ClearCells() { cells_.clear(); }

 private:
  static absl::Status Fault(simdjson::error_code error) {
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::DEPTH_ERROR)
      return BadRow("the JSON has records more than ", kMostDepth, " deep within one another");
    return BadRow("this is not valid JSON: ", simdjson::error_message(error));
  }

  template <typename Read>
  static absl::Status Parse(json::parser& parser, absl::string_view text, Read read) {
    try {
      json::document document =
          parser.iterate(text.data(), text.size(), text.size() + LineReader::kPadding);
      json::value value = document.get_value();
      read(value);
      const bool at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
      return at_end ? absl::OkStatus() : BadRow("more follows the JSON record on this line");
    } catch (const simdjson::simdjson_error& error) {
      return Fault(error.error());
    }
  }

  void Clear() {
    records_.clear();
    accounts_.clear();
  }

  void ReadTop(json::value& value) {
    ForEachElement(value, [&](json::value& one) {
      if (!Is(json::json_type::object, one))
        throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
      ReadRecord(one, 0, /*embedded=*/false);
    });
  }

  // Returns it, or null if the value is no object. It lasts until the next is read.
  const JsonRecord* ReadRecord(json::value& value, int depth, bool embedded) {
    if (depth > kMostDepth) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
    if (!Is(json::json_type::object, value)) return nullptr;
    JsonRecord record;
    record.embedded = embedded;
    ReadFields(value, depth, record);
    return &records_.emplace_back(std::move(record));
  }

  void Refer(const JsonRecord* other, Reference& reference) {
    if (other == nullptr) return;
    if (!other->tweet.id.empty()) reference.tweet = other->tweet.id;
    if (reference.author.id.empty()) reference.author = other->tweet.author;
  }

  void ReadReference(json::value& value, int depth, Tweet& tweet) {
    const JsonRecord* const other = ReadRecord(value, depth + 1, /*embedded=*/true);
    if (other == nullptr) return;
    if (other->type == "retweeted") Refer(other, tweet.retweeted);
    if (other->type == "replied_to") Refer(other, tweet.replied_to);
    if (other->type == "quoted") Refer(other, tweet.quoted);
  }

  // Text that a collector cut within an emoji is not valid, and is left out.
  void ReadText(json::value& value, JsonRecord& record) {
    record.has_text = true;
    std::string_view text;
    if (tweets_.keeps_text() && !record.embedded && value.get(text) == simdjson::SUCCESS) {
      record.tweet.text = {text.data(), text.size()};
    }
  }

  void ReadFields(json::value& object, int depth, JsonRecord& record) {
    const auto each_record = [&](json::value& list, bool embedded) {
      ForEachElement(list, [&](json::value& one) { ReadRecord(one, depth + 1, embedded); });
    };
    ForEachField(object, [&](std::string_view key, json::value& value) {
      if (key == "text" || key == "full_text") {
        if (!record.extended) ReadText(value, record);
      } else if (key == "extended_tweet") {
        ForEachField(value, [&](std::string_view part, json::value& inner) {
          if (part == "full_text") ReadText(inner, record);
          if (part == "entities") ReadMentions(inner, record.tweet);
          return record.extended = true;
        });
      } else if (key == "retweeted_status" || key == "quoted_status") {
        Refer(ReadRecord(value, depth + 1, /*embedded=*/true),
              key == "quoted_status" ? record.tweet.quoted : record.tweet.retweeted);
      } else if (key == "referenced_tweets") {
        ForEachElement(value, [&](json::value& one) { ReadReference(one, depth, record.tweet); });
      } else if (key == "data" || key == "statuses" || key == "results") {
        each_record(value, record.embedded);
      } else if (key == "includes") {
        ForEachField(value, [&](std::string_view part, json::value& list) {
          if (part == "tweets") each_record(list, /*embedded=*/true);
          if (part == "users")
            ForEachElement(list,
                           [&](json::value& one) { ReadAccount(one, accounts_.emplace_back()); });
          return true;
        });
      } else {
        ReadFlatField(key, value, record);
      }
      return true;
    });
  }

  static bool IsTweet(const JsonRecord& record) {
    const Account& author = record.tweet.author;
    return !record.embedded && !record.tweet.id.empty() &&
           (record.has_text || !author.id.empty() || !author.handle.empty());
  }

  absl::Status Complete(JsonRecord& record) {
    Tweet& tweet = record.tweet;
    if (record.time.empty() || (tweet.author.id.empty() && tweet.author.handle.empty())) {
      return BadRow("the tweet ", Quoted(tweet.id), " has no ",
                    record.time.empty() ? "time" : "author",
                    "; collect tweets with created_at and author_id");
    }
    for (absl::string_view* id : {&tweet.id, &tweet.author.id, &tweet.retweeted.author.id,
                                  &tweet.replied_to.author.id, &tweet.quoted.author.id})
      LINKLOOP_TRY(ids_.Read(*id));
    for (Account& account : tweet.mentions) LINKLOOP_TRY(ids_.Read(account.id));
    LINKLOOP_ASSIGN(tweet.time, times_.Read(record.time));
    return absl::OkStatus();
  }

  // What a page includes is learnt first, since a stream cannot wait for it.
  absl::Status AddRecords(uint64_t place) {
    std::optional<Time> latest;
    for (JsonRecord& record : records_) {
      if (!IsTweet(record)) continue;
      LINKLOOP_TRY(Complete(record));
      latest = std::max(latest.value_or(kEarliest), record.tweet.time);
    }
    if (!latest) tweets_.CountOtherRecord();
    for (const Account& account : accounts_) tweets_.Learn(account, latest.value_or(kEarliest));
    for (const JsonRecord& record : records_) {
      if (record.embedded) tweets_.Learn(record.tweet, latest.value_or(kEarliest));
    }
    for (const JsonRecord& record : records_) {
      if (IsTweet(record)) LINKLOOP_TRY(tweets_.Add(record.tweet, place));
    }
    return absl::OkStatus();
  }

  TimestampReader times_;
  IdReader ids_{{}};
  TweetLog& tweets_;
  LogBuilder& log_;
  json::parser parser_;
  json::parser text_parser_;  // It holds the text of a row while its other cells are read.
  std::deque<std::string> cells_;

  // Of the line in hand.
  std::vector<JsonRecord> records_;
  std::vector<Account> accounts_;
};

TweetJson::TweetJson(TimestampReader times, TweetLog& tweets, LogBuilder& log)
    : parser_(std::make_unique<Parser>(std::move(times), tweets, log)) {}
TweetJson::~TweetJson() = default;

absl::Status TweetJson::Read(LineReader& lines) {
  const absl::string_view first = FirstLines(lines.prefix()).front();
  const bool by_line = first.front() != '[' && first != "{" && first.back() != '[';
  return by_line ? parser_->ReadLines(lines) : parser_->ReadDocument(lines);
}

absl::Status TweetJson::ReadCell(absl::string_view key, absl::string_view json, Tweet& tweet) {
  return parser_->ReadCell(key, json, tweet);
}

void TweetJson::ClearCells() { parser_->ClearCells(); }

}  // namespace linkloop
