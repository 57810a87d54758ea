// Made-up logs that resemble Twitter's.
//
// Users arrive over time, each with a community and with heavy-tailed activity and popularity. An
// event repeats a recent contact, reaches a contact's contact, or picks someone by popularity,
// mostly within the community. The rate follows the time of day, and bursts around single accounts.

#ifndef LINKLOOP_SIM_INPUT_GENERATOR_H_
#define LINKLOOP_SIM_INPUT_GENERATOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/graph/batch.h"
#include "proto/scenario.pb.h"
#include "sim/time.h"

namespace linkloop {

struct GeneratedEvent {
  Link link;
  Time time = 0;
  absl::string_view type;
  std::string text;
};

absl::Status CheckGenerator(const proto::Generator& options);

// The id of a made-up user, or the name of a community.
inline std::string GeneratedName(uint32_t number) { return std::to_string(number + 1); }

// Hands `emit` the events in order of time, and stops at its first error. Every user takes part.
// Memory grows with the users, not with the events. Returns each user's community.
absl::StatusOr<std::vector<uint32_t>> Generate(
    const proto::Generator& options, absl::FunctionRef<absl::Status(const GeneratedEvent&)> emit);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_GENERATOR_H_
