#ifndef LINKLOOP_SIM_INPUT_SEPARATORS_H_
#define LINKLOOP_SIM_INPUT_SEPARATORS_H_

#include <array>
#include <cstdint>

namespace linkloop {

// A bit for each of the 64 bytes from `text` on that is one of the marks.
uint64_t FindMarks(const char* text, std::array<char, 3> marks);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_SEPARATORS_H_
