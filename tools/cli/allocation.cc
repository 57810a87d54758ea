// How the program gets its memory.

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

// The heap keeps what a step frees, so that the next need not get fresh pages from the system.
[[gnu::constructor]] void KeepFreedPages() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

}  // namespace

// Many systems give huge pages only on request. On a graph of a million users they save a tenth of
// the time, but behind small blocks they cost more than they save.
//
// The standard library's operator delete calls free().
// NOLINTNEXTLINE(misc-new-delete-overloads)
void* operator new(size_t size) {
  constexpr uintptr_t kHugePage = 2 << 20;
  char* const block = static_cast<char*>(std::malloc(size == 0 ? 1 : size));
  if (block == nullptr) throw std::bad_alloc();
  if (size >= 8 * kHugePage) {
    const size_t lead = -reinterpret_cast<uintptr_t>(block) % kHugePage;
    madvise(block + lead, (size - lead) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return block;
}
