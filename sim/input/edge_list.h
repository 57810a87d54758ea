#ifndef LINKLOOP_SIM_INPUT_EDGE_LIST_H_
#define LINKLOOP_SIM_INPUT_EDGE_LIST_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "proto/scenario.pb.h"
#include "sim/input/columns.h"
#include "sim/input/log_builder.h"
#include "sim/input/table_reader.h"
#include "sim/input/timestamp.h"

namespace linkloop {

// Reads tables with an event a row into a log.
class EdgeLists {
 public:
  EdgeLists(const proto::Input& input, DateOrder& dates, LogBuilder& log)
      : input_(input), dates_(dates), log_(log) {}

  // Whether the preview has rows enough to be read by. If not, a stream should be waited for.
  bool Settles(const TableReader& table) const;

  // Says how it understood the table, unless that has no rows. Given a `time`, the rows are bare
  // links, which all get that one.
  absl::Status Read(TableReader& table, std::optional<Time> time);

 private:
  absl::StatusOr<Columns> ColumnsOf(const TableReader& table, bool timed);

  absl::Status CheckNew(const TableReader& table);

  const proto::Input& input_;
  DateOrder& dates_;
  LogBuilder& log_;
  std::optional<Columns> headed_;  // Those of the last table that had a header.
  std::optional<std::pair<decltype(Columns::of), size_t>>
      bare_;  // Of one before that, with its width.
  absl::flat_hash_map<uint64_t, std::string>
      starts_;  // The tables by the hash of their first rows.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_EDGE_LIST_H_
