// The memory that a run takes at the least. A real one takes up to a few times as much.

#ifndef LINKLOOP_SIM_RUN_FOOTPRINT_H_
#define LINKLOOP_SIM_RUN_FOOTPRINT_H_

#include "absl/status/statusor.h"
#include "sim/scenario/plan.h"

namespace linkloop {

// How many arms and replicates there is room for at once, with graphs of this size. Refuses a run
// that plainly cannot fit `needed` of them. If a predictor fits factors, this also sets aside the
// buffers of OpenBLAS, before the arms can take their room.
absl::StatusOr<size_t> UnitsThatFit(const Plan& plan, size_t users, size_t links,
                                    size_t needed = 1);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_FOOTPRINT_H_
