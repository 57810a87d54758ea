// Checks pushes against rows on a sample of users, since how much a tolerance costs in wrong
// entries depends on the graph.

#ifndef LINKLOOP_CORE_PREDICT_WALK_AUDIT_H_
#define LINKLOOP_CORE_PREDICT_WALK_AUDIT_H_

#include <vector>

#include "core/predict/walk/walk_lists.h"

namespace linkloop {

class PushAudit {
 public:
  PushAudit(const WalkLists& lists, const ListRules& rules);

  struct Verdict {
    double wrong =
        0;  // The share of the entries that do not belong in their list. Any of a tie does.
    double cost = 0;  // As a share of what rows take. It is counted, not timed, so it is the same
                      // on every run.
  };

  Verdict Judge(const WalkPush& push) const;

 private:
  struct Exact {
    UserId user = 0;
    uint32_t passes = 0;
    std::vector<bool> belongs;  // By state.
  };

  const WalkLists& lists_;
  const ListRules& rules_;
  std::vector<Exact> sample_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_AUDIT_H_
