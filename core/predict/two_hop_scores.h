#ifndef LINKLOOP_CORE_PREDICT_TWO_HOP_SCORES_H_
#define LINKLOOP_CORE_PREDICT_TWO_HOP_SCORES_H_

#include "core/graph/graph.h"
#include "core/predict/shortlist.h"
#include "core/predict/two_hop_index.h"

namespace linkloop {

// Offers the list of a user in the index's audience every score that could get in, exactly.
void OfferTwoHopScores(const Graph& graph, const TwoHopIndex& index, const TwoHopRule& rule,
                       Shortlist& list);

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_TWO_HOP_SCORES_H_
