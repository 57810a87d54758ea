#ifndef LINKLOOP_SIM_INPUT_PROFILE_H_
#define LINKLOOP_SIM_INPUT_PROFILE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/input/event_log.h"

namespace linkloop {

// What a log holds beyond its summary, and when.
struct LogProfile {
  struct Period {
    Time start = 0;
    uint64_t events = 0;
    uint64_t new_users = 0;
    uint64_t new_links = 0;
  };

  uint64_t links = 0;
  uint64_t sources = 0;  // Users who are the source of an event.
  uint64_t targets = 0;
  std::map<std::string, uint64_t> events_by_type;
  Duration period = 0;  // A round length that gives about twenty.
  std::vector<Period> periods;
};

LogProfile ProfileOf(const EventLog& log);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_PROFILE_H_
