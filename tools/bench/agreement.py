#!/usr/bin/env python3
"""Prints how many of the entries in linkloop's lists belong in the exact top 10.

The exact scores come from a module that has a function for each predictor, which takes a Graph
and returns a function from users to their rows of scores. An entry counts if its exact score is
at least the tenth best, so any choice among ties is right. A missing entry counts against.
"""

import argparse
import io
import runpy
import subprocess
from typing import Any

import numpy as np
import pandas as pd

LENGTH = 10
BATCH = 50


def table(*command: str) -> pd.DataFrame:
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return pd.read_csv(
        io.StringIO(text), dtype=dict.fromkeys(("source", "target", "user", "candidate"), str)
    )


def exact_rows(graph: Any, scorer: Any, users: Any) -> Any:
    """Each user's scores, with 0 for those who are no candidates."""
    for first in range(0, len(users), BATCH):
        batch = users[first : first + BATCH]
        rows = np.array(scorer(batch))
        rows[graph.und[batch].nonzero()] = 0
        rows[np.arange(len(batch)), batch] = 0
        yield from rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    parser.add_argument("--exact", required=True, help="the module")
    parser.add_argument("--predictors", required=True, help="separated by commas")
    parser.add_argument("--users", type=int, default=500, help="sampled among the sources")
    parser.add_argument("--program", default="build/release/linkloop")
    args, reading = parser.parse_known_args()

    exact = runpy.run_path(args.exact)
    events = table(args.program, "convert", "--events", args.log, *reading)
    numbers, ids = pd.factorize(pd.concat([events.source, events.target]))
    sources, targets = np.split(numbers, 2)
    graph = exact["Graph"](sources, targets, len(ids))
    users = np.random.default_rng(0).choice(np.unique(sources), args.users, replace=False)
    for predictor in args.predictors.split(","):
        command = ["recommend", "--events", args.log, "--predictors", predictor, *reading]
        lists = table(args.program, *command).groupby("user").candidate
        scorer = exact["PREDICTORS"][predictor.split(":")[0]](graph)
        right = wanted = 0
        for user, row in zip(users, exact_rows(graph, scorer, users), strict=True):
            best = np.partition(row, -LENGTH)[-LENGTH:]
            wanted += int((best > 0).sum())
            if ids[user] in lists.groups:
                scores = row[ids.get_indexer(lists.get_group(ids[user]))]
                right += int(((scores > 0) & (scores >= best.min() * (1 - 1e-6))).sum())
        print(f"{predictor}: {right / wanted:.2%} of {wanted} entries", flush=True)


if __name__ == "__main__":
    main()
