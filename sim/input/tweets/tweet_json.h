// Tweets as Twitter's APIs give them: v1.1, and v2 as pages, as a stream or flattened.

#ifndef LINKLOOP_SIM_INPUT_TWEETS_TWEET_JSON_H_
#define LINKLOOP_SIM_INPUT_TWEETS_TWEET_JSON_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "sim/input/line_reader.h"
#include "sim/input/timestamp.h"
#include "sim/input/tweets/tweet_log.h"

namespace linkloop {

// Whether a file that starts so holds JSON objects.
bool IsJson(absl::string_view prefix);

class TweetJson {
 public:
  TweetJson(TimestampReader times, TweetLog& tweets, LogBuilder& log);
  ~TweetJson();

  // With a record on each line, or else as an array or as records that take several lines.
  absl::Status Read(LineReader& lines);

  // Adds to a tweet a part of it that a table has as JSON in a cell. `key` is the part's in v2.
  // What it then points to lasts until the next call of ClearCells().
  absl::Status ReadCell(absl::string_view key, absl::string_view json, Tweet& tweet);
  void ClearCells();

 private:
  class Parser;

  std::unique_ptr<Parser> parser_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TWEETS_TWEET_JSON_H_
