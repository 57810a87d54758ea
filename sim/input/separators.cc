#include "sim/input/separators.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/input/separators.cc"
#include "hwy/foreach_target.h"
// The order matters: the header above includes this file once for each instruction set.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace linkloop::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

uint64_t FindSeparators(const char* text, char separator) {
  const hn::CappedTag<uint8_t, 64> d;
  uint64_t bits = 0;
  for (size_t i = 0; i < 64; i += hn::Lanes(d)) {
    const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(text + i));
    const auto are = [&](char mark)
                         HWY_ATTR { return hn::Eq(bytes, hn::Set(d, static_cast<uint8_t>(mark))); };
    auto found = are(separator);
    if (separator == ' ') found = hn::Or(found, hn::Or(are('\t'), are('\r')));
    uint64_t part = 0;
    hn::StoreMaskBits(d, found, reinterpret_cast<uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

}  // namespace linkloop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace linkloop {

HWY_EXPORT(FindSeparators);

uint64_t FindSeparators(const char* text, char separator) {
  return HWY_DYNAMIC_DISPATCH(FindSeparators)(text, separator);
}

}  // namespace linkloop
#endif  // HWY_ONCE
