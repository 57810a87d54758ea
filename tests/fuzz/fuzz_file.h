#ifndef LINKLOOP_TESTS_FUZZ_FUZZ_FILE_H_
#define LINKLOOP_TESTS_FUZZ_FUZZ_FILE_H_

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace linkloop {

// The path of a file in memory that holds these bytes until the next call.
inline std::string FuzzFile(const uint8_t* data, size_t size) {
  static const int descriptor = memfd_create("fuzz", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) < 0) std::abort();
  return "/proc/self/fd/" + std::to_string(descriptor);
}

inline void Insist(bool holds) {
  if (!holds) std::abort();
}

}  // namespace linkloop

#endif  // LINKLOOP_TESTS_FUZZ_FUZZ_FILE_H_
