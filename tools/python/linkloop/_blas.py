"""Loads the compiled module so that OpenBLAS, which it links, starts no threads.

OpenBLAS reads OPENBLAS_NUM_THREADS once, as it is loaded. Otherwise it starts a thread for each
core, which linkloop never uses, and which hang if `ulimit -v` leaves no room for their buffers.
"""

import importlib
import os

_VARIABLE = "OPENBLAS_NUM_THREADS"

_before = os.environ.get(_VARIABLE)
os.environ[_VARIABLE] = "1"
try:
    importlib.import_module("._core", __package__)
finally:
    # The copies of OpenBLAS in wheels such as NumPy's, and child processes, keep the user's value.
    if _before is None:
        del os.environ[_VARIABLE]
    else:
        os.environ[_VARIABLE] = _before
