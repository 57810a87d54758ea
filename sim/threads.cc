#include "sim/threads.h"

#include <algorithm>
#include <cmath>

#include "oneapi/tbb/info.h"
#include "sim/control_group.h"
#include "sim/memory.h"

namespace linkloop {

ThreadLimits ReadThreadLimits() {
  return {.cores = tbb::info::default_concurrency(),
          .cpu_quota = ReadControlGroupLimits().cores,
          .address_space = AddressSpaceLimit()};
}

int ThreadsWithin(const ThreadLimits& limits, int wanted) {
  // Mostly untouched: a stack, a heap of 64 MB from malloc, and a buffer of 128 MB for OpenBLAS.
  constexpr double kAddressSpaceAThread = 205e6;
  const double useful =
      wanted > 0 ? wanted : std::min<double>(limits.cores, std::ceil(limits.cpu_quota));
  const double fitting = limits.address_space / 2 / kAddressSpaceAThread;
  return static_cast<int>(std::max(1.0, std::min(useful, fitting)));
}

}  // namespace linkloop
