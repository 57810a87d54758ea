// What a run's tables say about users who have yet to arrive in a stream.

#ifndef LINKLOOP_SIM_RUN_ROSTER_H_
#define LINKLOOP_SIM_RUN_ROSTER_H_

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "sim/input/event_log.h"
#include "sim/input/user_table.h"
#include "sim/scenario/plan.h"

namespace linkloop {

class Roster {
 public:
  Roster(EventLog& log, Plan& plan) : log_(log), plan_(plan) {}

  // Gives the log's new users their groups and features, and bars those who are listed. The first
  // call reads the tables.
  absl::Status Admit();

  // Checks the tables against all the users, as for a file, and completes the log's summary.
  absl::Status Finish();

 private:
  // The users whom one table names, as a log without events.
  struct Listed {
    std::optional<UserId> Find(const EventLog& log, UserId user) const;

    EventLog users;
    std::optional<UserIndex> index;
  };

  absl::Status Read();
  absl::Status AddUsersOf(const UserTable& table, Listed& listed) const;
  absl::Status ReadBarred(Policy& policy);
  EventLog UsersSoFar() const;

  EventLog& log_;
  Plan& plan_;
  bool read_ = false;
  UserId admitted_ = 0;
  Listed groups_;
  Listed features_;
  std::map<std::pair<std::string, std::string>, Listed> lists_;  // By the options that name them.
  std::vector<std::pair<Policy*, const Listed*>> barring_;
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_ROSTER_H_
