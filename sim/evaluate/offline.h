// What `recommend` and `evaluate` share with their caller.

#ifndef LINKLOOP_SIM_EVALUATE_OFFLINE_H_
#define LINKLOOP_SIM_EVALUATE_OFFLINE_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/output/description.h"

namespace linkloop {

// Takes the task in hand, such as "cbcf: scoring", and the share of it that is done, if that is
// known. It is called often, by one thread at a time.
using OnTask = std::function<void(const std::string& task, std::optional<double> done)>;

struct OfflineOptions {
  std::string out;  // The CSV file, if any.
  std::string roc;  // That for an evaluation's ROC curves, if any.
  int threads = 0;  // 0 is one a usable core.
  std::function<void(const std::vector<Fact>&)> on_read = [](const std::vector<Fact>&) {};
  OnTask on_task = [](auto&&...) {};
  // Takes a predictor, how many users it gave a list, and how many were asked for.
  std::function<void(const std::string&, uint64_t, uint64_t)> on_ranked = [](auto&&...) {};
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_OFFLINE_H_
