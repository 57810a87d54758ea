// What `recommend` and `evaluate` share with their caller.

#ifndef LINKLOOP_SIM_EVALUATE_OFFLINE_H_
#define LINKLOOP_SIM_EVALUATE_OFFLINE_H_

#include <functional>
#include <string>
#include <vector>

#include "sim/output/description.h"

namespace linkloop {

struct OfflineOptions {
  std::string out;  // The CSV file, if any.
  std::string roc;  // That for an evaluation's ROC curves, if any.
  int threads = 0;  // 0 is one a core.
  std::function<void(const std::vector<Fact>&)> on_read = [](const std::vector<Fact>&) {};
  // Takes a predictor, how many users it gave a list, and how many were asked for.
  std::function<void(const std::string&, uint64_t, uint64_t)> on_ranked = [](auto&&...) {};
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_OFFLINE_H_
