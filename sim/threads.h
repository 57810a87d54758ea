// How many threads a command runs on.

#ifndef LINKLOOP_SIM_THREADS_H_
#define LINKLOOP_SIM_THREADS_H_

#include <limits>

#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"

namespace linkloop {

struct ThreadLimits {
  int cores = 1;
  double cpu_quota = std::numeric_limits<double>::infinity();      // In cores.
  double address_space = std::numeric_limits<double>::infinity();  // In bytes.
};

// Those of this process.
ThreadLimits ReadThreadLimits();

// The `wanted` number of threads, or for 0 one a core within the CPU quota. Either is lowered until
// half of the address space is left for data, since oneTBB aborts if a thread cannot start.
int ThreadsWithin(const ThreadLimits& limits, int wanted);

// Returns what `work` does, whose tasks run on as many threads as ThreadsWithin() allows.
template <typename Work>
auto WithThreads(int wanted, Work work) {
  const int threads = ThreadsWithin(ReadThreadLimits(), wanted);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute(work);
}

}  // namespace linkloop

#endif  // LINKLOOP_SIM_THREADS_H_
