#include "core/predict/factor/blas.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "core/status.h"
#include "oneapi/tbb/task_arena.h"

extern "C" {
void openblas_set_num_threads(int threads);
int openblas_get_parallel();
void* blas_memory_alloc(int position);
void blas_memory_free(void* buffer);
[[gnu::weak]] int blas_thread_shutdown_();  // Only the threaded builds have it.
}

namespace linkloop {
namespace {

// OpenBLAS's BUFFER_SIZE on x86-64. A product touches only a little of it.
constexpr size_t kBlasBufferBytes = size_t{128} << 20;

// The places in the pool of Debian's build. OpenBLAS prints a warning when it needs more.
constexpr size_t kMostBlasBuffers = 128;

// oneTBB owns the threads, and the split that OpenBLAS would make of a sum changes its last digits.
// Any threads that OpenBLAS started on loading would only spin.
[[gnu::constructor]] void KeepBlasOnOneThread() {
  openblas_set_num_threads(1);
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
}

bool HasRoomForBlasBuffer() {
  void* const trial =
      mmap(nullptr, kBlasBufferBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, kBlasBufferBytes) == 0;
}

// Each product borrows a buffer from a pool that never shrinks. If none is free, OpenBLAS maps one
// more, and tries for ever if it cannot. So the pool is filled here, where a failure can be told.
// Returns whether it now has `wanted` buffers.
bool FillBlasPool(size_t wanted) {
  static std::mutex mutex;
  static size_t pooled = 0;
  const std::scoped_lock lock(mutex);
  if (pooled >= wanted) return true;
  std::vector<void*> borrowed;
  borrowed.reserve(wanted);
  while (borrowed.size() < wanted && (borrowed.size() < pooled || HasRoomForBlasBuffer()))
    borrowed.push_back(blas_memory_alloc(0));
  std::ranges::for_each(borrowed, blas_memory_free);
  pooled = borrowed.size();
  return pooled == wanted;
}

}  // namespace

absl::Status PrepareBlas() {
  const size_t threads = tbb::this_task_arena::max_concurrency();
  if (openblas_get_parallel() == 0 && threads > 1) {
    return Invalid(
        "this is a serial build of OpenBLAS, which gives wrong products when two threads call it; ",
        "install a threaded one, such as libopenblas0-pthread, or give --threads 1");
  }
  if (FillBlasPool(std::min(threads, kMostBlasBuffers))) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("out of memory: fitting factors needs ", kBlasBufferBytes >> 20,
                   " MB of address space a thread for OpenBLAS; raise the limit (ulimit -v or -d)",
                   threads > 1 ? absl::StrCat(", or give fewer --threads than ", threads) : ""));
}

}  // namespace linkloop
