// The start of an executable: what must happen before its shared libraries start, and then Main().
//
// OpenBLAS starts a thread for each core as it is loaded. Each maps 128 MB, and tries for ever if
// `ulimit -v` forbids that. The program has no use for those threads, and cannot set
// OPENBLAS_NUM_THREADS in time, since the C library resets the environment as it starts. But
// OpenBLAS counts only the cores that the process may run on. So the process is held to one core
// while the libraries start.
//
// Only an executable may have a .preinit_array. The linker takes this file from the static library
// just for callers of Main(argc, argv), so the Python module is without it.

#include <sched.h>

#include <filesystem>

#include "tools/cli/program.h"

namespace linkloop {
namespace {

cpu_set_t allowed_cores;

void HoldToOneCore(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  if (sched_getaffinity(0, sizeof(allowed_cores), &allowed_cores) != 0) return;
  cpu_set_t current_core = {};
  CPU_SET(sched_getcpu(), &current_core);
  sched_setaffinity(0, sizeof(current_core), &current_core);
}

// The loader calls this before any constructor of a shared library.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto kBeforeLibraries = &HoldToOneCore;

// It calls this after all of them, and before the executable's other constructors.
[[gnu::constructor(101)]] void RestoreAllowedCores() {
  sched_setaffinity(0, sizeof(allowed_cores), &allowed_cores);
}

}  // namespace

int Main(int argc, char** argv) {
  std::error_code unknown;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", unknown);
  return Main({unknown ? argv[0] : self.string()}, {argv + 1, argv + argc});
}

}  // namespace linkloop
