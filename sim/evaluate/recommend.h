#ifndef LINKLOOP_SIM_EVALUATE_RECOMMEND_H_
#define LINKLOOP_SIM_EVALUATE_RECOMMEND_H_

#include "absl/status/status.h"
#include "proto/offline.pb.h"
#include "sim/evaluate/offline.h"

namespace linkloop {

inline constexpr const char* kDefaultRecommender = "adamic-adar";

// Writes predictor,user,rank,candidate,score.
absl::Status Recommend(proto::Recommendation recommendation, const OfflineOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_RECOMMEND_H_
