#ifndef LINKLOOP_TOOLS_PYTHON_FRAME_H_
#define LINKLOOP_TOOLS_PYTHON_FRAME_H_

#include <pybind11/numpy.h>

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace linkloop {

// Writes a DataFrame's columns as CSV, many times faster than pandas would. Each holds int64,
// float64, datetime64[us] or objects. Without names there is no header.
absl::Status WriteFrame(const std::string& path, const std::vector<std::string>& names,
                        const std::vector<pybind11::array>& columns);

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_PYTHON_FRAME_H_
