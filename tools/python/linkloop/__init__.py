"""Shows how link predictors would reshape a network over time.

Each function takes the options of a command as keyword arguments: `top_k=5` is `--top-k 5`, and
`from_` is `--from`. A list, dict, date or timedelta may stand for its text, and a DataFrame for any
table. What the command would refuse raises `Error` with the same message.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _blas, _command, _core  # noqa: F401 (_blas must be the first to load _core)
from ._command import AnyPath
from ._core import Error
from ._predictors import Predictor
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd

    Events: TypeAlias = AnyPath | pd.DataFrame | Iterable[AnyPath | pd.DataFrame]
    Predictors: TypeAlias = str | Predictor | Iterable[str | Predictor]

__all__ = [
    "Error",
    "Predictor",
    "Result",
    "evaluate",
    "load",
    "merge",
    "read_events",
    "recommend",
    "run",
    "run_shard",
]
__version__ = _core.version
Error.__module__ = __name__


def run(
    scenario: AnyPath | None = None,
    *,
    events: Events | None = None,
    predictors: Predictors | None = None,
    out: AnyPath | None = None,
    using: Mapping[str, Predictor] | None = None,
    quiet: bool = False,
    **options: Any,
) -> Result:
    """Replays a log under each predictor, and compares each with the control.

    Args:
        scenario: A scenario file, which the other arguments override.
        events: A file, a folder or a DataFrame, or a list of them.
        predictors: Names such as "katz:beta=0.01", and functions. Once a round, a function gets
            `(graph, audience, ids)`: a SciPy CSR array with a 1 for each link, the users who need
            a list, and every user's id. It returns a matrix of scores with a row for each of the
            audience, or yields such matrices for one stretch of them after another.
        out: The folder for the results. Without one they last as long as the Result does.
        using: Functions by name, for `predictors` or the scenario to refer to.
        quiet: Whether to leave out what was read, and the progress.
        options: Those of `linkloop run --help`, such as `step="1h"` or `replicates=10`.
    """
    if options.get("shard") is not None:
        raise Error("a shard has no result of its own; use run_shard, and then merge")
    scratch = tempfile.TemporaryDirectory(prefix="linkloop-") if out is None else None
    folder = Path(scratch.name if scratch else out or "")
    options = {"events": events, "predictors": predictors, "out": out or folder, **options}
    text = _command.call("run", [scenario] if scenario else [], options, using, quiet)
    return Result(folder, folder, text, scratch)


def run_shard(
    scenario: AnyPath | None = None,
    *,
    shard: str,
    out: AnyPath,
    using: Mapping[str, Predictor] | None = None,
    quiet: bool = False,
    **options: Any,
) -> None:
    """Does the part of `run` that `shard` names, such as "0/4", for `merge` to join."""
    options = {"shard": shard, "out": out, **options}
    _command.call("run", [scenario] if scenario else [], options, using, quiet)


def merge(shards: Iterable[AnyPath], out: AnyPath, *, overwrite: bool = False) -> Result:
    """Joins the folders of all the shards of a run."""
    text = _command.call("merge", shards, {"out": out, "overwrite": overwrite}, quiet=True)
    return Result(Path(out), Path(out), text)


def load(folder: AnyPath, *, baseline: str | None = None) -> Result:
    """Opens a stored run, or as much as there is of an unfinished one. It changes nothing there.

    Args:
        folder: The run's `out`.
        baseline: The arm against which to take effects, in place of the run's own.
    """
    with tempfile.TemporaryDirectory(prefix="linkloop-") as scratch:
        tables = Path(scratch)
        outputs = {"out": tables / "report.html", "summary": tables / "summary.csv"}
        text = _command.call("report", [folder], {"baseline": baseline, **outputs}, quiet=True)
        if "is unfinished" in text:
            import warnings

            warnings.warn(f"the run in {folder} is unfinished", stacklevel=2)
        return Result(Path(folder), tables, text)


def evaluate(
    *,
    predictors: Predictors | None = None,
    using: Mapping[str, Predictor] | None = None,
    quiet: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Compares predictors offline, with a row for each, on `train` and `test` or on `events`.

    The options are those of `linkloop evaluate --help`, and predictors are as in `run`.
    """
    return _command.table(
        "evaluate", [], "out", {"predictors": predictors, **options}, using, quiet
    )


def recommend(
    *,
    predictors: Predictors | None = None,
    using: Mapping[str, Predictor] | None = None,
    quiet: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Users' lists, with scores, for the graph of `train` or `events`.

    The options are those of `linkloop recommend --help`, and predictors are as in `run`.
    """
    options = {"predictors": predictors, **options}
    return _command.table("recommend", [], "out", options, using, quiet)


def read_events(events: Events, *, quiet: bool = False, **options: Any) -> pd.DataFrame:
    """A log or tweet export as it is understood: source, target, time and type."""
    return _command.table("convert", [], "out", {"events": events, **options}, quiet=quiet)
