// How far in time a stream has come.
//
// The latest time seen would not do: one event that is early, or has a wrong time, would close the
// steps of all those before it. So a stream has reached a time only when a run of 50 events in a
// row all lie at or after it. For a short advance in a young stream, a shorter run does: a fiftieth
// of the events so far, and at least 3.

#ifndef LINKLOOP_SIM_INPUT_STREAM_PROGRESS_H_
#define LINKLOOP_SIM_INPUT_STREAM_PROGRESS_H_

#include <algorithm>
#include <cstdint>
#include <deque>

#include "sim/time.h"

namespace linkloop {

class StreamProgress {
 public:
  // Takes the events in the order in which they come. An advance to before `near` is short.
  void Add(Time time, Time near) {
    while (!minima_.empty() && minima_.back().time >= time) minima_.pop_back();
    minima_.push_back({time, ++events_});
    if (minima_.front().number + kLongRun <= events_) minima_.pop_front();
    if (events_ >= kLongRun) reached_ = std::max(reached_, minima_.front().time);

    const uint64_t short_run = std::max<uint64_t>(events_ / kLongRun, 3);
    if (short_run >= kLongRun || events_ < short_run) return;
    const Time least =
        std::ranges::upper_bound(minima_, events_ - short_run, {}, &Arrival::number)->time;
    if (least < near) reached_ = std::max(reached_, least);
  }

  Time reached() const { return reached_; }

 private:
  static constexpr uint64_t kLongRun = 50;

  struct Arrival {
    Time time;
    uint64_t number;  // From 1.
  };

  std::deque<Arrival> minima_;  // The events of the last run that are earlier than all after them.
  uint64_t events_ = 0;
  Time reached_ = kEarliest;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_STREAM_PROGRESS_H_
