"""DataFrames to and from the tables that the program reads and writes.

pandas is imported only when it is needed, since that takes longer than a small run.
"""

from __future__ import annotations

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    import pandas as pd

TEXT_COLUMNS = {
    *("source", "target", "user", "candidate", "origin", "type", "text", "group"),
    *("handle", "source_handle", "target_handle", "user_handle", "candidate_handle"),
    *("arm", "metric", "baseline", "study", "predictor"),
}


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def as_array(column: pd.Series) -> Any:
    import numpy as np

    kind = column.dtype.kind
    if kind == "M":
        return column.to_numpy("datetime64[us]")
    if isinstance(column.dtype, np.dtype) and kind in "if":
        return column.to_numpy(np.int64 if kind == "i" else np.float64)
    return column.astype(object).to_numpy(object, na_value="")


def write(frame: pd.DataFrame, path: Path) -> None:
    """An index that has a name, or holds times, becomes the first columns."""
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        names = [name or "time" for name in frame.index.names]
        frame = frame.rename_axis(names).reset_index(drop=set(names) <= set(frame.columns))
    numbered = list(frame.columns) == list(range(frame.shape[1]))
    _core.write_frame(
        os.fsencode(path),
        [] if numbered else [str(name) for name in frame.columns],
        [as_array(column) for _, column in frame.items()],
    )


def read(table: bytes) -> pd.DataFrame:
    """Ids stay text, whatever they look like, and numbers keep every digit."""
    import pandas as pd

    names = decode(table[: table.index(b"\n")]).split(",")
    texts = [name for name in names if name in TEXT_COLUMNS]
    frame = pd.read_csv(
        io.BytesIO(table),
        dtype=dict.fromkeys(texts, str),
        keep_default_na=False,
        na_values={name: [""] for name in names if name not in texts},
        float_precision="round_trip",
        encoding_errors="backslashreplace",
    )
    for name in texts if b"'" in table else []:
        guarded = frame[name].map(_core.is_guarded).astype(bool)
        frame.loc[guarded, name] = frame.loc[guarded, name].str[1:]
    if "time" in names:
        times = frame["time"].str.rstrip("Z").to_numpy(object) if len(frame) else frame["time"]
        frame["time"] = pd.DatetimeIndex(times.astype("datetime64[us]"), tz="UTC")
    return frame


def of_trace(trace: _core.StoredTrace) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    arms = np.array([decode(arm) for arm in trace["arms"]], dtype=object)
    times = pd.DatetimeIndex(np.array(trace["times"], "datetime64[us]"), tz="UTC")
    arm, replicate, step = np.indices((len(arms), trace["replicates"], len(times))).reshape(3, -1)
    columns = {"arm": arms[arm], "replicate": replicate, "step": step, "time": times[step]}
    table = np.frombuffer(trace["values"]).reshape(len(step), -1)
    for (name, counts), values in zip(trace["columns"], table.T, strict=True):
        whole = counts and not np.isnan(values).any()
        columns[decode(name)] = values.astype(np.int64 if whole else np.float64)
    if trace["study"]:
        columns["study"] = decode(trace["study"])
    return pd.DataFrame(columns)
