// A network in the two XML formats that Gephi opens. Users carry their community and group, and
// links their origin and time.

#ifndef LINKLOOP_SIM_OUTPUT_GRAPH_XML_H_
#define LINKLOOP_SIM_OUTPUT_GRAPH_XML_H_

#include <filesystem>

#include "absl/status/status.h"
#include "sim/output/snapshot.h"

namespace linkloop {

absl::Status WriteGexf(const Snapshot& snapshot, const std::filesystem::path& path);
absl::Status WriteGraphMl(const Snapshot& snapshot, const std::filesystem::path& path);

}  // namespace linkloop

#endif  // LINKLOOP_SIM_OUTPUT_GRAPH_XML_H_
