#ifndef LINKLOOP_SIM_THREADS_H_
#define LINKLOOP_SIM_THREADS_H_

#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/task_arena.h"

namespace linkloop {

// Returns what `work` does, whose tasks run on this many threads, or for 0 on one a core.
template <typename Work>
auto WithThreads(int threads, Work work) {
  if (threads == 0) threads = tbb::info::default_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute(work);
}

}  // namespace linkloop

#endif  // LINKLOOP_SIM_THREADS_H_
