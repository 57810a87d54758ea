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

  // The share of the sample's entries that do not belong in their list. Any of a tie does.
  double WrongShare(const WalkPush& push) const;

 private:
  struct Exact {
    UserId user = 0;
    std::vector<bool> belongs;  // By state.
  };

  const WalkLists& lists_;
  const ListRules& rules_;
  std::vector<Exact> sample_;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_AUDIT_H_
