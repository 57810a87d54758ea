#ifndef LINKLOOP_SIM_INPUT_ID_READER_H_
#define LINKLOOP_SIM_INPUT_ID_READER_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace linkloop {

// Reads the cells that hold user ids. Ids are opaque, but for what tools do to them on saving.
class IdReader {
 public:
  // `sources` are the first cells of the source column. NA and the like mark a missing id, unless
  // these show an account of that name acting among other names.
  explicit IdReader(const std::vector<absl::string_view>& sources);

  // Turns a cell into its id, which is empty if it is missing.
  absl::Status Read(absl::string_view& cell) const;

 private:
  absl::Status ReadReal(absl::string_view& cell) const;

  std::vector<absl::string_view> missing_;
  mutable std::set<std::string> written_out_;  // Ids that came with an exponent.
};

}  // namespace linkloop

#endif  // LINKLOOP_SIM_INPUT_ID_READER_H_
