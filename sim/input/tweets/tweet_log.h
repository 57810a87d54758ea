// From tweets, in whatever layout, to events.
//
// A retweet gives one event, to the original's author. Any other tweet gives a reply, a quote, and
// a mention for each user whom it mentions but does not reply to.

#ifndef LINKLOOP_SIM_INPUT_TWEETS_TWEET_LOG_H_
#define LINKLOOP_SIM_INPUT_TWEETS_TWEET_LOG_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "sim/input/log_builder.h"
#include "sim/input/tweets/recent.h"

namespace linkloop {

// Any part of these may be empty. They point into the record that is being read.
struct Account {
  absl::string_view id;
  absl::string_view handle;
};

struct Reference {
  bool any() const { return !tweet.empty() || !author.id.empty() || !author.handle.empty(); }

  absl::string_view tweet;
  Account author;
};

struct Tweet {
  absl::string_view id;
  Account author;
  Time time = 0;
  absl::string_view text;
  Reference retweeted;
  Reference replied_to;
  Reference quoted;
  std::vector<Account> mentions;
};

class TweetLog {
 public:
  explicit TweetLog(LogBuilder& log);
  TweetLog(const TweetLog&) = delete;
  TweetLog& operator=(const TweetLog&) = delete;

  bool keeps_text() const { return log_.keeps_text(); }

  // From a record of a user, made at about this time.
  void Learn(const Account& account, Time time) { Meet(account, time, /*recorded=*/true); }

  // Takes the ids and handles in a tweet that is only embedded in another, made at this time.
  void Learn(const Tweet& tweet, Time time);

  // It must have an author.
  absl::Status Add(const Tweet& tweet, uint64_t place);

  void CountOtherRecord();

  // Adds the events that waited for an id that a later record might give.
  absl::Status Finish();

 private:
  using Number = uint32_t;  // Of an account.
  static constexpr Number kNobody = 0;

  // An account, or else the hash of a tweet whose author is meant.
  struct Target {
    Number account = kNobody;
    uint64_t tweet = 0;
  };

  struct Post {
    Number author = kNobody;
    Time time = 0;
    uint64_t place = 0;
    std::string text;
    Target retweeted;
    Target replied_to;
    Target quoted;
    std::vector<Number> mentions;
  };

  // Of several handles for an id, or ids for a handle, the latest holds.
  struct Known {
    std::string id;  // "@handle" for one that stands for a handle.
    std::string handle;
    Number alias = kNobody;                               // For an id: what stands for its handle.
    Number owner = kNobody;                               // For a handle: whose it is.
    std::pair<bool, Time> seen = {false, kEarliest - 1};  // Whether in a user's record, and when.
  };

  Number NumberOf(absl::string_view id);
  Number Meet(const Account& account, Time time, bool recorded = false);
  Target Meet(const Reference& reference, Time time);
  void Meet(const Tweet& tweet, Time time, Post& post);
  bool Waits(const Post& post) const;
  Number Resolve(Target target);
  absl::Status Emit(Post& post, absl::string_view text);
  proto::InputSummary::Tweets& counts() { return *log_.summary().mutable_tweets(); }

  struct Seen {
    Number author = kNobody;
    bool added = false;
  };

  LogBuilder& log_;
  absl::flat_hash_map<std::string, Number> numbers_;
  std::vector<Known> accounts_ = {{}};
  Recent<Seen> tweets_;
  std::vector<Post> waiting_;
  Post post_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_TWEETS_TWEET_LOG_H_
