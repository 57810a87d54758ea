#ifndef LINKLOOP_SIM_RUN_STUDY_OPTIONS_H_
#define LINKLOOP_SIM_RUN_STUDY_OPTIONS_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "proto/trace.pb.h"
#include "sim/time.h"

namespace linkloop {

inline constexpr uint32_t kMostShards = 100'000;

// How to run a scenario. None of it changes the numbers.
struct StudyOptions {
  std::filesystem::path out;
  bool overwrite = false;
  bool resume = false;  // Goes on with the run that `out` holds, if any, rather than replace it.
  int threads = 0;      // 0 stands for all cores.
  Duration checkpoint_every = 2 * kMinute;
  std::optional<proto::Header::Shard> shard{};

  // Each is called by one thread at a time. Before each study, once everything is checked, with the
  // number of rows that it keeps of an earlier run:
  std::function<void(const proto::Header&, uint64_t)> on_start = [](const proto::Header&,
                                                                    uint64_t) {};
  // After each step, with the share of the work that is done:
  std::function<void(double)> on_progress = [](double) {};
  // In its place while a stream lasts, with the last step that all arms have:
  std::function<void(uint32_t, Time)> on_closed = [](uint32_t, Time) {};
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_STUDY_OPTIONS_H_
