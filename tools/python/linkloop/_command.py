"""Keyword arguments as one of the program's commands."""

from __future__ import annotations

import datetime
import functools
import inspect
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, _frames
from ._predictors import Predictor, Scorer

if TYPE_CHECKING:
    import pandas as pd

PROGRAM = [os.fsencode(sys.executable), b"-m", b"linkloop"]

AnyPath = str | os.PathLike[str]


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not (
        isinstance(value, str | bytes | Mapping) or _frames.is_frame(value)
    )


def as_text(value: Any) -> str:
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return ",".join(f"{key}={as_text(each)}" for key, each in value.items())
    if is_list(value):
        return ",".join(map(as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def flags(name: str, value: Any, scratch: Path) -> Iterator[str]:
    """An option that may be given several times gets a flag for each of its values."""
    values = [value]
    if name == "sweep" and isinstance(value, Mapping):
        values = [{option: each} for option, each in value.items()]
    elif name in ("events", "sweep", "sbatch") and is_list(value):
        values = list(value)
    flag = "--" + name.rstrip("_").replace("_", "-")
    for index, each in enumerate(values):
        if _frames.is_frame(each):
            path = scratch / f"{name}{index or ''}.csv"
            _frames.write(each, path)
            each = path
        text = os.fspath(each) if isinstance(each, os.PathLike) else as_text(each)
        yield from [f"{flag}={text}"] if text else [flag, ""]


def name_predictors(predictors: Any, using: dict[str, Predictor]) -> list[str]:
    """Adds the functions among them to `using`."""
    names = []
    for each in predictors if is_list(predictors) else [predictors]:
        name = each if isinstance(each, str) else getattr(each, "__name__", "")
        if not isinstance(each, str) and (
            not name.isidentifier() or using.setdefault(name, each) is not each
        ):
            raise _core.Error(
                f"{each!r} has no name of its own; give it one, as in "
                "predictors=['mine'], using={'mine': function}"
            )
        names.append(name)
    return names


def call(
    command: str,
    operands: Iterable[AnyPath],
    options: Mapping[str, Any],
    using: Mapping[str, Predictor] | None = None,
    quiet: bool = False,
) -> str:
    """Returns what the command prints."""
    functions = dict(using or {})
    options = {name: value for name, value in options.items() if value is not None}
    if "predictors" in options:
        options["predictors"] = name_predictors(options["predictors"], functions)
    errors: list[BaseException] = []
    kinds = [
        (name, functools.partial(Scorer, function, errors), inspect.isclass(function))
        for name, function in functions.items()
    ]

    def say(text: bytes) -> None:
        if not quiet:
            print(_frames.decode(text), end="", file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory(prefix="linkloop-") as scratch:
        words = [command, *(os.path.abspath(path) for path in operands)]
        for name, value in options.items():
            words += flags(name, value, Path(scratch))
        try:
            printed = _core.call(PROGRAM, [os.fsencode(word) for word in words], say, kinds)
        except _core.Error as error:
            raise error from errors[0] if errors else None
    return _frames.decode(printed)


def table(
    command: str,
    operands: Iterable[AnyPath],
    output: str,
    options: Mapping[str, Any],
    using: Mapping[str, Predictor] | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """The table that the command writes to its option `output`."""
    with tempfile.TemporaryDirectory(prefix="linkloop-") as scratch:
        path = Path(options.get(output) or Path(scratch, "table.csv"))
        call(command, operands, {**options, output: path}, using, quiet)
        content = path.read_bytes()
    if path.suffix == ".gz":
        import gzip

        content = gzip.decompress(content)
    return _frames.read(content)
