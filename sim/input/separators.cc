#include "sim/input/separators.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/input/separators.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

uint64_t FindMarks(const char* text, std::array<char, 3> marks) {
  const hn::CappedTag<uint8_t, 64> d;
  uint64_t bits = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
    const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(text + i));
    const auto are = [&](char mark)
                         HWY_ATTR { return hn::Eq(bytes, hn::Set(d, static_cast<uint8_t>(mark))); };
    uint64_t part = 0;
    hn::StoreMaskBits(d, hn::Or(hn::Or(are(marks[0]), are(marks[1])), are(marks[2])),
                      reinterpret_cast<uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(FindMarks);

uint64_t FindMarks(const char* text, std::array<char, 3> marks) {
  return HWY_DYNAMIC_DISPATCH(FindMarks)(text, marks);
}

}  // namespace linkloop
#endif  // HWY_ONCE
