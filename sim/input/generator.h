// Made-up logs that resemble Twitter's.
//
// Users arrive over time, each with a community and with heavy-tailed activity and popularity. An
// event repeats a recent contact, reaches a contact's contact, or picks someone by popularity,
// mostly within the community. The rate follows the time of day, and bursts around single accounts.

#ifndef LINKLOOP_SIM_INPUT_GENERATOR_H_
#define LINKLOOP_SIM_INPUT_GENERATOR_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/graph/batch.h"
#include "sim/time.h"

namespace linkloop {

struct GeneratorOptions {
  absl::Status Check() const;

  uint64_t events = 100'000;
  uint32_t users = 0;        // 0 stands for a tenth of the events.
  uint32_t communities = 0;  // 0 stands for the cube root of the users.
  Duration duration = 30 * kDay;
  uint64_t seed = 1;
};

struct GeneratedEvent {
  Link link;
  Time time = 0;
  absl::string_view type;
  std::string text;
};

// Hands `emit` the events in order of time, and stops at its first error. Every user takes part.
// Memory grows with the users, not with the events.
absl::Status Generate(const GeneratorOptions& options,
                      absl::FunctionRef<absl::Status(const GeneratedEvent&)> emit);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_GENERATOR_H_
