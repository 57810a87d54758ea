#ifndef LINKLOOP_TOOLS_PYTHON_PYTHON_PREDICTOR_H_
#define LINKLOOP_TOOLS_PYTHON_PYTHON_PREDICTOR_H_

#include <pybind11/pybind11.h>

#include <string>

#include "core/predict/predictor.h"

namespace linkloop {

// `make()` gives a Scorer of _predictors.py for each arm and replicate. One that `has_state` has no
// checkpoints.
PredictorKind PythonKind(const std::string& name, pybind11::function make, bool has_state);

}  // namespace linkloop

#endif  // LINKLOOP_TOOLS_PYTHON_PYTHON_PREDICTOR_H_
