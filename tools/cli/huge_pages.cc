// Asks for huge pages behind each large block of the program. Many systems give them only on
// request, and on a graph of a million users they save a tenth of the time.

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

// The standard library's operator delete calls free().
// NOLINTNEXTLINE(misc-new-delete-overloads)
void* operator new(size_t size) {
  constexpr uintptr_t kHugePage = 2 << 20;
  char* const block = static_cast<char*>(std::malloc(size == 0 ? 1 : size));
  if (block == nullptr) throw std::bad_alloc();
  if (size >= 2 * kHugePage) {
    const size_t lead = -reinterpret_cast<uintptr_t>(block) % kHugePage;
    madvise(block + lead, (size - lead) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return block;
}
