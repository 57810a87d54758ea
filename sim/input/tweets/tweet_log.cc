#include "sim/input/tweets/tweet_log.h"

#include <algorithm>
#include <limits>

#include "core/draws.h"
#include "core/sort.h"
#include "core/status.h"

namespace linkloop {
namespace {

// A stream is not kept whole, so a repeat or a reference is found only among this many tweets.
constexpr size_t kTweetsOfAStream = 1'000'000;

}  // namespace

TweetLog::TweetLog(LogBuilder& log)
    : log_(log), tweets_(log.follows() ? kTweetsOfAStream : std::numeric_limits<size_t>::max()) {
  log_.SetHandles([this](absl::string_view id) -> absl::string_view {
    const auto found = numbers_.find(id);
    return accounts_[found == numbers_.end() ? kNobody : found->second].handle;
  });
}

TweetLog::Number TweetLog::NumberOf(absl::string_view id) {
  const auto [entry, is_new] = numbers_.try_emplace(id, accounts_.size());
  if (is_new) accounts_.emplace_back().id = std::string(id);
  return entry->second;
}

TweetLog::Number TweetLog::Meet(const Account& account, Time time, bool recorded) {
  if (account.handle.empty()) return account.id.empty() ? kNobody : NumberOf(account.id);
  const auto by_handle = [&] { return NumberOf(absl::StrCat("@", Folded(account.handle))); };
  if (account.id.empty()) return by_handle();
  const Number number = NumberOf(account.id);
  const std::pair seen(recorded, time);
  const bool same = accounts_[number].handle == account.handle;
  const Number alias = same ? accounts_[number].alias : by_handle();
  if (Known& handle = accounts_[alias];
      std::tie(seen, account.id) > std::tie(handle.seen, accounts_[handle.owner].id)) {
    handle.owner = number;
    handle.seen = seen;
  }
  if (Known& known = accounts_[number];
      std::tie(seen, account.handle) > std::tie(known.seen, known.handle)) {
    if (!same) known.handle = std::string(account.handle);
    known.alias = alias;
    known.seen = seen;
  }
  return number;
}

TweetLog::Target TweetLog::Meet(const Reference& reference, Time time) {
  const Target target = {Meet(reference.author, time),
                         reference.tweet.empty() ? 0 : HashText(reference.tweet)};
  if (target.tweet != 0 && !reference.author.id.empty())
    tweets_[target.tweet].author = target.account;
  return target;
}

void TweetLog::Meet(const Tweet& tweet, Time time, Post& post) {
  post.author = Meet(tweet.author, time, /*recorded=*/true);
  if (!tweet.id.empty() && post.author != kNobody) tweets_[HashText(tweet.id)].author = post.author;
  post.retweeted = Meet(tweet.retweeted, time);
  post.replied_to = Meet(tweet.replied_to, time);
  post.quoted = Meet(tweet.quoted, time);
  post.mentions.clear();
  for (const Account& account : tweet.mentions) post.mentions.push_back(Meet(account, time));
}

void TweetLog::Learn(const Tweet& tweet, Time time) { Meet(tweet, time, post_); }

void TweetLog::CountOtherRecord() { counts().set_other_records(counts().other_records() + 1); }

absl::Status TweetLog::Add(const Tweet& tweet, uint64_t place) {
  Meet(tweet, tweet.time, post_);
  if (!tweet.id.empty() && std::exchange(tweets_[HashText(tweet.id)].added, true)) {
    counts().set_repeated(counts().repeated() + 1);
    return absl::OkStatus();
  }
  counts().set_distinct(counts().distinct() + 1);
  post_.time = tweet.time;
  post_.place = place;
  if (tweet.retweeted.any()) {
    post_.replied_to = post_.quoted = {};
    post_.mentions.clear();
  }
  if (log_.follows() || !Waits(post_)) return Emit(post_, tweet.text);
  waiting_.push_back(post_);
  waiting_.back().text = std::string(tweet.text);
  return absl::OkStatus();
}

bool TweetLog::Waits(const Post& post) const {
  const auto is_handle = [&](Number account) { return accounts_[account].id.starts_with('@'); };
  const auto unknown = [&](Target target) {
    return target.account == kNobody ? target.tweet != 0 : is_handle(target.account);
  };
  return unknown(post.retweeted) || unknown(post.replied_to) || unknown(post.quoted) ||
         is_handle(post.author) || std::ranges::any_of(post.mentions, is_handle);
}

TweetLog::Number TweetLog::Resolve(Target target) {
  Number account = target.account;
  if (target.tweet != 0 && (account == kNobody || accounts_[account].id.starts_with('@'))) {
    if (const Number author = tweets_.Find(target.tweet).author; author != kNobody)
      account = author;
    if (account == kNobody) counts().set_unknown_authors(counts().unknown_authors() + 1);
  }
  return accounts_[account].owner != kNobody ? accounts_[account].owner : account;
}

absl::Status TweetLog::Emit(Post& post, absl::string_view text) {
  const Number author = Resolve({post.author});
  const auto add = [&](Number target, absl::string_view type) {
    if (target == kNobody) return absl::OkStatus();
    if (accounts_[target].id.starts_with('@'))
      counts().set_unknown_handles(counts().unknown_handles() + 1);
    return log_.Add(
        {accounts_[author].id, accounts_[target].id, type, post.time, text, post.place});
  };
  const Number replied_to = Resolve(post.replied_to);
  LINKLOOP_TRY(add(Resolve(post.retweeted), "retweet"));
  LINKLOOP_TRY(add(replied_to, "reply"));
  LINKLOOP_TRY(add(Resolve(post.quoted), "quote"));
  for (Number& account : post.mentions) account = Resolve({account});
  SortDistinct(post.mentions);
  for (const Number account : post.mentions) {
    if (account != replied_to) LINKLOOP_TRY(add(account, "mention"));
  }
  return absl::OkStatus();
}

absl::Status TweetLog::Finish() {
  for (Post& post : std::exchange(waiting_, {}))
    LINKLOOP_TRY(log_.Judge(post.place, Emit(post, post.text)));
  return absl::OkStatus();
}

}  // namespace linkloop
