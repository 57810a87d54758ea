// Asks for huge pages behind the program's heap and each large block. Many systems give them only
// on request, and they save up to a tenth of the time.

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr uintptr_t kHugePage = 2 << 20;

void AskForHugePages(char* first, const char* last) {
  first += -reinterpret_cast<uintptr_t>(first) % kHugePage;
  if (last > first) madvise(first, (last - first) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

// The heap grows and shrinks in long strides, so that each step's blocks reuse the last one's
// pages.
char* WidenHeap() {
  mallopt(M_MMAP_THRESHOLD, 16 * kHugePage);
  mallopt(M_TOP_PAD, 16 * kHugePage);
  mallopt(M_TRIM_THRESHOLD, 64 * kHugePage);
  return static_cast<char*>(sbrk(0));
}

void FollowHeap() {
  static char* const start = WidenHeap();
  static std::atomic<char*> asked = start;
  if (char* const end = static_cast<char*>(sbrk(0)); asked.exchange(end) < end)
    AskForHugePages(start, end);
}

}  // namespace

// The standard library's operator delete calls free().
// NOLINTNEXTLINE(misc-new-delete-overloads)
void* operator new(size_t size) {
  char* const block = static_cast<char*>(std::malloc(size == 0 ? 1 : size));
  if (block == nullptr) throw std::bad_alloc();
  if (size >= kHugePage / 32) FollowHeap();
  if (size >= 2 * kHugePage) AskForHugePages(block, block + size);
  return block;
}
