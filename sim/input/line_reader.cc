#include "sim/input/line_reader.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "core/status.h"
#include "sim/input/faults.h"

namespace linkloop {
namespace {

constexpr size_t kBlock = 1 << 17;

}  // namespace

absl::Status LineReader::Refill() {
  if (buffer_.size() < size_ + kBlock + kPadding) buffer_.resize(size_ + kBlock + kPadding);
  LINKLOOP_ASSIGN(const size_t read, source_.Read({buffer_.data() + size_, kBlock}));
  size_ += read;
  ended_ = read == 0;
  return absl::OkStatus();
}

absl::Status LineReader::TooLong() const {
  return Failure(name(), ", line ", next_.lines + 1, ": the line is longer than ",
                 kLongestLine >> 20, " MB; a log has one event, tweet or page of tweets a line");
}

absl::Status LineReader::ReadPrefix() {
  const absl::Time until = absl::Now() + absl::Milliseconds(200);
  const auto waits = [&] {
    return source_.Ready(std::max<Duration>(absl::ToInt64Microseconds(until - absl::Now()), 0));
  };
  do {
    LINKLOOP_TRY(Refill());
  } while (!ended_ && size_ < kPrefix && (!live_ || waits()));
  const absl::string_view text = Between(0, size_);
  if (absl::StrContains(text, '\0')) {
    return Failure(name(), " is not UTF-8 text; save it as CSV in UTF-8");
  }
  next_ = start_ = {absl::StartsWith(text, "\xEF\xBB\xBF") ? 3U : 0U, 0};
  line_end_ = absl::StrContains(text, '\r') && !absl::StrContains(text, '\n') ? '\r' : '\n';
  return absl::OkStatus();
}

void LineReader::Confine(bool confined) {
  confined_ = confined;
  next_ = start_;
}

absl::StatusOr<bool> LineReader::Next(absl::string_view& line) {
  if (next_.offset > size_) return false;
  size_t seen = 0;
  const char* end = nullptr;
  while (true) {
    const absl::string_view unseen = Between(next_.offset + seen, size_);
    end = static_cast<const char*>(std::memchr(unseen.data(), line_end_, unseen.size()));
    if (end != nullptr) break;
    seen += unseen.size();
    if (ended_ ? seen == 0 : confined_) return false;
    if (ended_) break;
    if (seen > kLongestLine) return TooLong();
    if (const size_t done = holding_ ? held_.offset : next_.offset; done > 0) {
      std::memmove(buffer_.data(), buffer_.data() + done, size_ -= done);
      next_.offset -= done;
      held_.offset = 0;
    }
    LINKLOOP_TRY(Refill());
  }
  line = Between(next_.offset, end != nullptr ? end - buffer_.data() : size_);
  next_ = {next_.offset + line.size() + 1, next_.lines + 1};
  return true;
}

absl::StatusOr<absl::string_view> LineReader::Rest(size_t most) {
  while (!ended_ && size_ - next_.offset <= most) LINKLOOP_TRY(Refill());
  if (ended_) return Between(next_.offset, size_);
  return Failure(name(), " is one JSON document of over ", most >> 20,
                 " MB; write it with one tweet a line, as jq -c '.[]' does");
}

void LineReader::Release(bool go_back) {
  holding_ = false;
  if (go_back) next_ = held_;
}

}  // namespace linkloop
