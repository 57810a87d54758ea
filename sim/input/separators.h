#ifndef LINKLOOP_SIM_INPUT_SEPARATORS_H_
#define LINKLOOP_SIM_INPUT_SEPARATORS_H_

#include <cstdint>

namespace linkloop {

// A bit for each of the next 64 bytes that is the separator. A space stands for any blank.
uint64_t FindSeparators(const char* text, char separator);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_SEPARATORS_H_
