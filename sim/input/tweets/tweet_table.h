// Tweets as the tables of twarc, rtweet and twitwi have them, a tweet a row.

#ifndef LINKLOOP_SIM_INPUT_TWEETS_TWEET_TABLE_H_
#define LINKLOOP_SIM_INPUT_TWEETS_TWEET_TABLE_H_

#include <optional>

#include "absl/status/status.h"
#include "sim/input/table_reader.h"
#include "sim/input/timestamp.h"
#include "sim/input/tweets/tweet_log.h"

namespace linkloop {

// The name of the collector whose header is among these rows, if any is.
std::optional<absl::string_view> CollectorOf(const Preview& rows);

// For a table that has a collector.
absl::Status ReadTweetTable(TableReader& table, TimestampReader times, TweetLog& tweets,
                            LogBuilder& log);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TWEETS_TWEET_TABLE_H_
