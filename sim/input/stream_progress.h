// How far in time a stream has come.
//
// The latest time seen would not do: one event that is early, or has a wrong time, would close the
// steps of all those before it. So a stream has reached a time only when a run of events in a row
// all lie at or after it. The run is a fiftieth of the events so far, from 3 up to 50.

#ifndef LINKLOOP_SIM_INPUT_STREAM_PROGRESS_H_
#define LINKLOOP_SIM_INPUT_STREAM_PROGRESS_H_

#include <algorithm>
#include <cstdint>
#include <deque>

#include "sim/time.h"

namespace linkloop {

class StreamProgress {
 public:
  // Takes the events in the order in which they come.
  void Add(Time time) {
    while (!minima_.empty() && minima_.back().time >= time) minima_.pop_back();
    minima_.push_back({time, ++events_});
    const uint64_t run = std::clamp<uint64_t>(events_ / 50, 3, 50);
    if (minima_.front().number + run <= events_) minima_.pop_front();
    if (events_ >= run) reached_ = std::max(reached_, minima_.front().time);
  }

  Time reached() const { return reached_; }

 private:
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
