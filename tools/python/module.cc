// linkloop._core: the program's commands, and what Python needs to reach past their files.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "core/predict/catalogue.h"
#include "sim/formula_guard.h"
#include "sim/output/figures.h"
#include "sim/output/run_folder.h"
#include "sim/output/trace_reader.h"
#include "sim/stop.h"
#include "tools/cli/program.h"
#include "tools/python/frame.h"
#include "tools/python/python_predictor.h"

namespace linkloop {
namespace {

namespace py = pybind11;

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void Raise(const absl::Status& status) {
  if (!status.ok()) throw Error(std::string(status.message()));
}

template <typename Value>
Value ValueOf(absl::StatusOr<Value> result) {
  Raise(result.status());
  return *std::move(result);
}

// Python sees signals only on its own thread, so that one watches while another works.
absl::Status WithoutGil(const std::function<absl::Status()>& work) {
  std::future<absl::Status> result = std::async(std::launch::async, work);
  std::optional<py::error_already_set> interrupt;
  for (bool done = false; !done;) {
    {
      const py::gil_scoped_release release;
      done = result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    }
    if (interrupt || PyErr_CheckSignals() == 0) continue;
    interrupt.emplace();
    stop_requested = true;
  }
  if (!interrupt) return result.get();
  stop_requested = false;
  interrupt->restore();
  throw py::error_already_set();
}

py::bytes Call(const std::vector<std::string>& program, const std::vector<std::string>& arguments,
               const py::function& say,
               const std::vector<std::tuple<std::string, py::function, bool>>& predictors) {
  std::vector<SharedKind> added;
  const absl::Cleanup remove = [&added] { std::ranges::for_each(added, RemovePredictor); };
  added.reserve(predictors.size());
  for (const auto& [name, make, has_state] : predictors)
    added.push_back(ValueOf(AddPredictor(PythonKind(name, make, has_state))));
  std::string printed;
  const Console console = {.print =
                               [&](const std::string& text) {
                                 printed += text;
                                 return absl::OkStatus();
                               },
                           .say =
                               [&](const std::string& text) {
                                 const py::gil_scoped_acquire gil;
                                 say(py::bytes(text));
                               }};
  Raise(WithoutGil([&] { return RunProgram(program, arguments, console); }));
  return printed;
}

py::dict TraceOf(const RunFolder& folder) {
  const Trace trace = ValueOf(ReadTrace(folder.trace()));
  py::list arms;
  for (const proto::Arm& arm : trace.header().scenario().arm()) arms.append(py::bytes(arm.name()));
  py::list times;
  for (uint32_t step = 0; step < trace.steps(); ++step) times.append(trace.time(step));
  py::list columns;
  for (const Column& column : trace.columns()) {
    columns.append(py::make_tuple(
        py::bytes(column.name),
        column.field->cpp_type() != google::protobuf::FieldDescriptor::CPPTYPE_DOUBLE));
  }
  const auto values = std::as_bytes(trace.values());
  using namespace py::literals;  // NOLINT(google-build-using-namespace)
  return py::dict(
      "study"_a = py::bytes(trace.header().study()), "folder"_a = py::bytes(folder.root().string()),
      "arms"_a = arms, "replicates"_a = trace.replicates(), "times"_a = times,
      "columns"_a = columns,
      "values"_a = py::bytes(reinterpret_cast<const char*>(values.data()), values.size()));
}

py::list Traces(const std::string& path) {
  py::list traces;
  for (const RunFolder& folder : RunFolder(path).BegunStudies()) traces.append(TraceOf(folder));
  return traces;
}

}  // namespace
}  // namespace linkloop

PYBIND11_MODULE(_core, module) {
  namespace py = pybind11;
  module.attr("version") = LINKLOOP_VERSION;
  // A message can quote a file's bytes, which need not be UTF-8.
  static const py::handle error =
      py::exception<linkloop::Error>(module, "Error", PyExc_ValueError).release();
  py::register_exception_translator(
      [](std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
        try {
          if (thrown) std::rethrow_exception(thrown);
        } catch (const linkloop::Error& fault) {
          PyErr_SetObject(error.ptr(),
                          py::bytes(fault.what()).attr("decode")("utf-8", "replace").ptr());
        }
      });
  module.def("call", &linkloop::Call);
  module.def("main",
             py::overload_cast<const std::vector<std::string>&, const std::vector<std::string>&>(
                 &linkloop::Main),
             py::call_guard<py::gil_scoped_release>());
  module.def("traces", &linkloop::Traces);
  module.def("write_frame", [](const std::string& path, const std::vector<std::string>& names,
                               const std::vector<py::array>& columns) {
    linkloop::Raise(linkloop::WriteFrame(path, names, columns));
  });
  module.def("is_guarded",
             [](const std::string& text) { return linkloop::Unguarded(text) != text; });
}
