// What OpenBLAS needs in order to be called from many tasks at once.

#ifndef LINKLOOP_CORE_PREDICT_FACTOR_BLAS_H_
#define LINKLOOP_CORE_PREDICT_FACTOR_BLAS_H_

#include "absl/status/status.h"

namespace linkloop {

// Must come before any matrix product. Fails if the build of OpenBLAS is unsafe with the threads of
// the current task arena, or if there is no room for the buffer that it needs for each of them.
// The first call is best made while no other thread allocates memory. Later calls cost little.
absl::Status PrepareBlas();

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_FACTOR_BLAS_H_
