// The columns of an offline evaluation.

#ifndef LINKLOOP_SIM_EVALUATE_COLUMNS_H_
#define LINKLOOP_SIM_EVALUATE_COLUMNS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace linkloop {

struct ScoreColumn {
  enum Topic { kAccuracy, kLists, kNetwork };

  absl::string_view name;
  Topic topic;
  absl::string_view own_help;  // Empty if trace.csv has the column too.

  std::string help() const;
};

std::span<const ScoreColumn> ScoreColumns();

}  // namespace linkloop

#endif  // LINKLOOP_SIM_EVALUATE_COLUMNS_H_
