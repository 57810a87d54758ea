#include "tools/python/frame.h"

#include <cmath>
#include <cstring>

#include "absl/strings/str_format.h"
#include "core/status.h"
#include "sim/output/csv_writer.h"

namespace linkloop {
namespace {

namespace py = pybind11;

struct ColumnView {
  template <typename Value>
  Value at(py::ssize_t row) const {
    Value value;
    std::memcpy(static_cast<void*>(&value), first + row * stride,
                sizeof(Value));  // NOLINT(bugprone-sizeof-expression)
    return value;
  }

  char kind;  // NumPy's.
  const char* first;
  py::ssize_t stride;
};

void WriteText(py::handle cell, CsvWriter& csv) {
  const py::str text =
      py::isinstance<py::str>(cell) ? py::reinterpret_borrow<py::str>(cell) : py::str(cell);
  py::ssize_t size = 0;
  const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw py::error_already_set();
  csv.Text({bytes, static_cast<size_t>(size)});
}

// From 2^53 on, a float cannot tell ids apart. The reader refuses an id that has an exponent.
void WriteReal(double value, CsvWriter& csv) {
  if (std::abs(value) >= 0x1p53) {
    csv.Text(absl::StrFormat("%.16e", value));
  } else if (value == std::floor(value)) {
    csv.Whole(static_cast<int64_t>(value));
  } else {
    csv.Real(std::isnan(value) ? std::nullopt : std::optional(value));
  }
}

void WriteCell(const ColumnView& column, py::ssize_t row, CsvWriter& csv) {
  constexpr Time kNotATime = INT64_MIN;
  if (column.kind == 'O') return WriteText(column.at<PyObject*>(row), csv);
  if (column.kind == 'f') return WriteReal(column.at<double>(row), csv);
  const auto number = column.at<int64_t>(row);
  if (column.kind == 'i') {
    csv.Whole(number);
  } else if (number == kNotATime) {
    csv.Text("");
  } else {
    csv.Instant(number);
  }
}

}  // namespace

absl::Status WriteFrame(const std::string& path, const std::vector<std::string>& names,
                        const std::vector<py::array>& columns) {
  LINKLOOP_ASSIGN(CsvWriter csv, CsvWriter::Create(path));
  for (const std::string& name : names) csv.Text(name);
  if (!names.empty()) csv.EndRow();
  std::vector<ColumnView> views;
  views.reserve(columns.size());
  for (const py::array& column : columns)
    views.push_back(
        {column.dtype().kind(), static_cast<const char*>(column.data()), column.strides(0)});
  for (py::ssize_t row = 0, rows = columns.empty() ? 0 : columns.front().size(); row < rows;
       ++row) {
    for (const ColumnView& view : views) WriteCell(view, row, csv);
    csv.EndRow();
    if (row % (1 << 16) == 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return csv.Close();
}

}  // namespace linkloop
