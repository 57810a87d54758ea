// One step of a stored run, rebuilt from its journals and written with the log's own ids.

#ifndef LINKLOOP_SIM_OUTPUT_EXPORT_H_
#define LINKLOOP_SIM_OUTPUT_EXPORT_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace linkloop {

struct ExportOptions {
  std::filesystem::path run;
  std::string arm;
  uint32_t replicate = 0;
  std::optional<uint32_t> step;  // By default the last.

  // Where to write each table, if it is wanted.
  std::filesystem::path graph;  // CSV, unless it ends in .gexf or .graphml.
  std::filesystem::path communities;
  std::filesystem::path recommendations;
};

// Returns a note for the user if a table is empty for a reason that they may not expect.
absl::StatusOr<std::string> Export(const ExportOptions& options);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_EXPORT_H_
