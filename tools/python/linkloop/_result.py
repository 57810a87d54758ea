from __future__ import annotations

import functools
import html
import os
from pathlib import Path
from typing import TYPE_CHECKING

from . import _command, _core, _frames

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """A run, from `run`, `load` or `merge`. In a notebook it shows as its report."""

    folder: Path
    """Where the run is stored."""

    report: str
    """The report, as a page of HTML."""

    def __init__(self, folder: Path, tables: Path, text: str, owner: object = None) -> None:
        self.folder = folder.absolute()
        self.report = (tables / "report.html").read_text(encoding="utf-8")
        self._summary = (tables / "summary.csv").read_bytes()
        self._traces = _core.traces(os.fsencode(self.folder))
        self._identity = self._identify()
        self._text = text
        self._owner = owner  # Of a temporary folder.

    @functools.cached_property
    def trace(self) -> pd.DataFrame:
        """The rows of trace.csv: one for each arm, replicate and step, and `study` if several."""
        import pandas as pd

        return pd.concat(map(_frames.of_trace, self._traces), ignore_index=True)

    @functools.cached_property
    def summary(self) -> pd.DataFrame:
        """The rows of summary.csv: each arm's effect on each metric, with its interval."""
        return _frames.read(self._summary)

    @property
    def studies(self) -> list[str]:
        """The names of a sweep's studies. Empty for a single study."""
        return [_frames.decode(trace["study"]) for trace in self._traces if trace["study"]]

    def graph(
        self,
        arm: str = "control",
        step: int | None = None,
        replicate: int = 0,
        study: str | None = None,
    ) -> pd.DataFrame:
        """An arm's links after a step, by default the last: source, target, origin and time.

        Ids are text. It suits `networkx.from_pandas_edgelist` and `igraph.Graph.DataFrame`.
        """
        return self._export("graph", arm, step, replicate, study)

    def communities(
        self,
        arm: str = "control",
        step: int | None = None,
        replicate: int = 0,
        study: str | None = None,
    ) -> pd.DataFrame:
        """Every user after a step, with or without links, and their community."""
        return self._export("communities", arm, step, replicate, study)

    def recommendations(
        self, arm: str, step: int | None = None, replicate: int = 0, study: str | None = None
    ) -> pd.DataFrame:
        """The lists shown in a step's round. The run needs `keep_lists=True`."""
        return self._export("recommendations", arm, step, replicate, study)

    def _identify(self) -> list[tuple[int, int]]:
        files = [Path(os.fsdecode(trace["folder"]), "scenario.txtpb") for trace in self._traces]
        return [(file.stat().st_ino, file.stat().st_mtime_ns) for file in files if file.exists()]

    def _export(
        self, table: str, arm: str, step: int | None, replicate: int, study: str | None
    ) -> pd.DataFrame:
        if self._identify() != self._identity:
            raise _core.Error(f"the run in {self.folder} has since been replaced; load it again")
        for trace in self._traces:
            if _frames.decode(trace["study"]) == (study or ""):
                last = len(trace["times"]) - 1
                options = {
                    "arm": arm,
                    "step": last if step is None else step,
                    "replicate": replicate,
                }
                return _command.table("export", [os.fsdecode(trace["folder"])], table, options)
        raise _core.Error(f"study is {study!r}; this run has {self.studies or 'only one'}")

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{html.escape(self.report)}" title="linkloop report" '
            'sandbox="allow-scripts allow-downloads" '
            'style="width: 100%; height: 720px; border: 0"></iframe>'
        )
