#!/usr/bin/env python3
"""Compares a finished run's modularity with fresh Louvain runs (igraph's) on its exported graphs.

Prints each arm's effect by both, at the last step or as a mean over every nth step, and the lowest
ratio of the tracker's modularity to Louvain's.
"""

import argparse
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

import igraph
import pandas as pd


def louvain(args: argparse.Namespace, arm: str, replicate: int, step: int) -> float:
    """The mean directed modularity of Louvain's partitions of one graph."""
    with tempfile.NamedTemporaryFile() as file:
        command = [args.linkloop, "export", args.run, f"--arm={arm}", f"--graph={file.name}"]
        subprocess.run([*command, f"--replicate={replicate}", f"--step={step}"], check=True)
        ends = pd.read_csv(file.name, usecols=[0, 1], dtype=str, keep_default_na=False)
    links = pd.factorize(ends.to_numpy().ravel())[0].reshape(-1, 2)
    graph = igraph.Graph(links.max() + 1, links, directed=True)
    both_ways = graph.as_undirected(mode="each")
    partitions = (both_ways.community_multilevel().membership for _ in range(args.runs))
    return statistics.fmean(graph.modularity(partition) for partition in partitions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the run's folder")
    parser.add_argument("--every", type=int, help="compare every nth step, not just the last")
    parser.add_argument("--runs", type=int, default=2, help="Louvain runs for each graph")
    parser.add_argument("--linkloop", default="build/release/linkloop")
    args = parser.parse_args()
    random.seed(1)  # igraph draws from this generator.

    trace = pd.read_csv(args.run / "trace.csv").query("modularity > 0")
    chosen = trace.step % args.every == 0 if args.every else trace.step == trace.step.max()
    rows = trace[chosen].set_index(["arm", "replicate", "step"])[["modularity"]]
    rows["louvain"] = [louvain(args, *key) for key in rows.index]

    ratio = rows.modularity / rows.louvain
    print(f"tracker / Louvain: lowest {ratio.min():.4f}, mean {ratio.mean():.4f}")
    for arm in rows.index.unique("arm").drop("control"):
        effect = (rows.loc[arm] - rows.loc["control"]).mean()
        print(f"{arm}: effect {effect.modularity:+.4f}, by Louvain {effect.louvain:+.4f}")


if __name__ == "__main__":
    main()
